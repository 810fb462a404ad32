import { notFound } from "next/navigation";
import { ContactDetails } from "@/components/contact-details";
import { ContactEditor } from "@/components/contact-editor";
import { database } from "@/lib/database";
import { requireUser } from "@/lib/session";

export default async function ContactPage({ params }: { params: Promise<{ id: string }> }) {
  const { role } = await requireUser();
  const contact = database.contacts.get(Number((await params).id)) ?? notFound();
  return (
    <>
      <ContactDetails contact={contact} />
      {role === "admin" && <ContactEditor contact={contact} />}
    </>
  );
}
