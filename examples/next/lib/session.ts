// Stands in for your sign-in library. It asks for no password, so anyone can be the admin.
import "server-only";
import { cookies } from "next/headers";
import { redirect } from "next/navigation";
import { database, type User } from "./database";

const COOKIE = "crm-session";

export async function startSession(user: User): Promise<void> {
  const token = crypto.randomUUID();
  database.usersBySession.set(token, user);
  (await cookies()).set(COOKIE, token, { httpOnly: true, sameSite: "lax" });
}

export async function endSession(): Promise<void> {
  database.usersBySession.delete(await sessionToken());
  (await cookies()).delete(COOKIE);
}

export async function currentUser(): Promise<User | undefined> {
  return database.usersBySession.get(await sessionToken());
}

/** For pages. */
export async function requireUser(): Promise<User> {
  return (await currentUser()) ?? redirect("/sign-in");
}

/** For actions. It throws, since an action that redirects counts as one that succeeded. */
export async function requireAdmin(): Promise<User> {
  const user = await currentUser();
  if (user?.role !== "admin") throw new Error("Only an admin can change contacts.");
  return user;
}

async function sessionToken(): Promise<string> {
  return (await cookies()).get(COOKIE)?.value ?? "";
}
