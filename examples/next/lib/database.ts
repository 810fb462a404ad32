// Stands in for your database. It is in memory, so a restart resets it.
import "server-only";
import type { Contact, NewContact, Stage } from "./contact";

export interface User {
  id: string;
  name: string;
  role: "admin" | "viewer";
}

export const USERS: User[] = [
  { id: "admin", name: "Demo Admin", role: "admin" },
  { id: "viewer", name: "Demo Viewer", role: "viewer" },
];

const SAMPLES: [name: string, company: string, value: number, stage: Stage][] = [
  ["Amara Okafor", "Larkspur Freight", 48_000, "proposal"],
  ["Jonas Lindqvist", "Tidewater Labs", 12_500, "lead"],
  ["Mei Tanaka", "Copperleaf Hotels", 86_000, "won"],
  ["Rafael Duarte", "Kestrel Dental", 9_800, "lead"],
  ["Priya Raman", "Oakhollow Schools", 31_000, "proposal"],
  ["Tomas Novak", "Brightwell Solar", 22_400, "lost"],
];

function seed() {
  const contacts = SAMPLES.map(
    ([name, company, value, stage], index): Contact => ({
      id: index + 1,
      name,
      company,
      value,
      stage,
      notes: [],
    }),
  );
  return {
    contacts: new Map(contacts.map((contact) => [contact.id, contact])),
    lastId: contacts.length,
    usersBySession: new Map<string, User>(),
    auditLog: [] as { at: string; by: string; change: string }[],
  };
}

// Next.js bundles pages and route handlers apart, and they must all see the same data.
const shared: typeof globalThis & { crm?: ReturnType<typeof seed> } = globalThis;
shared.crm ??= seed();
export const database = shared.crm;

export function listContacts(): Contact[] {
  return [...database.contacts.values()];
}

export function insertContact(fields: NewContact): Contact {
  const contact: Contact = { ...fields, id: ++database.lastId, stage: "lead", notes: [] };
  database.contacts.set(contact.id, contact);
  return contact;
}

export function audit(user: User, change: string): void {
  database.auditLog.push({ at: new Date().toISOString(), by: user.name, change });
}
