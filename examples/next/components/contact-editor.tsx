"use client";

import { useAgentFunction } from "pagehand/react";
import { addNote, deleteContact, setStage } from "@/lib/actions";
import { type Contact, contactId, newNote, STAGES } from "@/lib/contact";

/** Only an admin's page has this, so only an admin's agent has its functions. */
export function ContactEditor({ contact }: { contact: Contact }) {
  const { id, name } = contact;
  const question = `Delete ${name} and all notes on them?`;
  useAgentFunction({
    name: "addNote",
    description: "Writes a note on a contact.",
    zodSchema: newNote,
    handler: (note) => addNote(note),
  });
  useAgentFunction({
    name: "deleteContact",
    description: "Deletes the contact on screen.",
    zodSchema: contactId.refine((given) => given.id === id, "Open that contact's page first."),
    confirm: () => question,
    handler: () => deleteContact({ id }),
  });
  return (
    <>
      <form action={(form) => addNote({ id, text: String(form.get("text")) })} className="row">
        <input name="text" aria-label="Note" placeholder="Write a note" maxLength={500} required />
        <button type="submit" className="primary">
          Add note
        </button>
      </form>
      <form className="row">
        {STAGES.filter((stage) => stage !== contact.stage).map((stage) => (
          <button key={stage} type="submit" formAction={() => setStage({ id, stage })}>
            Move to {stage}
          </button>
        ))}
        <button
          type="submit"
          className="danger"
          formAction={() => (confirm(question) ? deleteContact({ id }) : undefined)}
        >
          Delete
        </button>
      </form>
    </>
  );
}
