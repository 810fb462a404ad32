"use server";

// The forms and the agent call the same actions, and each action checks the role itself.
import { revalidatePath } from "next/cache";
import { notFound, redirect } from "next/navigation";
import type { z } from "zod";
import { contactId, type NewContact, newContact, newNote, stageChange } from "./contact";
import { audit, database, insertContact, USERS } from "./database";
import { endSession, requireAdmin, startSession } from "./session";

export async function signIn(userId: string): Promise<void> {
  await startSession(USERS.find(({ id }) => id === userId) ?? notFound());
  redirect("/contacts");
}

export async function signOut(): Promise<void> {
  await endSession();
  redirect("/sign-in");
}

export async function createContact(input: NewContact): Promise<void> {
  const user = await requireAdmin();
  const contact = insertContact(newContact.parse(input));
  audit(user, `Added ${contact.name}`);
  revalidatePath("/", "layout");
  redirect(`/contacts/${contact.id}`);
}

export async function setStage(input: z.infer<typeof stageChange>): Promise<void> {
  const user = await requireAdmin();
  const { id, stage } = stageChange.parse(input);
  const contact = database.contacts.get(id) ?? notFound();
  contact.stage = stage;
  audit(user, `Moved ${contact.name} to ${stage}`);
  revalidatePath("/", "layout");
}

export async function addNote(input: z.infer<typeof newNote>): Promise<void> {
  const user = await requireAdmin();
  const { id, text } = newNote.parse(input);
  const contact = database.contacts.get(id) ?? notFound();
  contact.notes.push({ id: contact.notes.length + 1, author: user.name, text });
  audit(user, `Wrote a note on ${contact.name}`);
  revalidatePath(`/contacts/${id}`);
}

export async function deleteContact(input: z.infer<typeof contactId>): Promise<void> {
  const user = await requireAdmin();
  const contact = database.contacts.get(contactId.parse(input).id) ?? notFound();
  database.contacts.delete(contact.id);
  audit(user, `Deleted ${contact.name}`);
  revalidatePath("/", "layout");
  redirect("/contacts");
}
