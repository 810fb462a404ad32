import { z } from "zod";

export const STAGES = ["lead", "proposal", "won", "lost"] as const;
export type Stage = (typeof STAGES)[number];

// The agent's functions and the Server Actions share these schemas.
export const contactId = z.object({ id: z.int().describe("The contact's id") });
export const stageChange = contactId.extend({ stage: z.enum(STAGES) });
export const newNote = contactId.extend({ text: z.string().trim().min(1).max(500) });
export const newContact = z.object({
  name: z.string().trim().min(1).max(80),
  company: z.string().trim().min(1).max(80),
  value: z.int().min(0).describe("What the deal is worth, in whole dollars"),
});

export type NewContact = z.infer<typeof newContact>;

export interface Contact extends NewContact {
  id: number;
  stage: Stage;
  notes: { id: number; author: string; text: string }[];
}

export const dollars = new Intl.NumberFormat("en-US", {
  style: "currency",
  currency: "USD",
  maximumFractionDigits: 0,
});

export function totalValue(contacts: Contact[]): number {
  return contacts.reduce((sum, { value }) => sum + value, 0);
}
