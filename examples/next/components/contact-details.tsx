"use client";

import { useAgentContext, useAgentFunction } from "pagehand/react";
import { type Contact, dollars } from "@/lib/contact";

export function ContactDetails({ contact }: { contact: Contact }) {
  const { notes, ...summary } = contact;
  useAgentContext("contact", { description: "The contact on screen", data: summary });
  useAgentFunction({
    name: "readContact",
    description: "Gives the contact on screen, with its notes.",
    readOnly: true,
    handler: () => contact,
  });
  return (
    <>
      <h1>
        {contact.name} <span className={`stage ${contact.stage}`}>{contact.stage}</span>
      </h1>
      <p className="muted">
        {contact.company} · {dollars.format(contact.value)}
      </p>
      <section className="card">
        <h2>Notes</h2>
        {notes.length === 0 && <p className="muted">None yet.</p>}
        {notes.map(({ id, author, text }) => (
          <p key={id}>
            {text} <span className="muted">· {author}</span>
          </p>
        ))}
      </section>
    </>
  );
}
