import { ContactTable } from "@/components/contact-table";
import { NewContactForm } from "@/components/new-contact-form";
import { listContacts } from "@/lib/database";
import { requireUser } from "@/lib/session";

export default async function ContactsPage() {
  const { role } = await requireUser();
  return (
    <>
      <h1>Contacts</h1>
      <ContactTable contacts={listContacts()} />
      {role === "admin" && <NewContactForm />}
    </>
  );
}
