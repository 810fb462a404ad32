import { cookies } from "next/headers";

export async function currentUser() {
  const role = (await cookies()).get("role")?.value;
  return role ? { id: role, role } : undefined;
}
