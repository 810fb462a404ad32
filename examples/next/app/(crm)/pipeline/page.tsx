import { redirect } from "next/navigation";
import { Pipeline } from "@/components/pipeline";
import { listContacts } from "@/lib/database";
import { requireUser } from "@/lib/session";

export default async function PipelinePage() {
  const { role } = await requireUser();
  if (role !== "admin") redirect("/contacts");
  return <Pipeline contacts={listContacts()} />;
}
