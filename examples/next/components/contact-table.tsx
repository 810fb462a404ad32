"use client";

import Link from "next/link";
import { useAgentContext } from "pagehand/react";
import { type Contact, dollars } from "@/lib/contact";

export function ContactTable({ contacts }: { contacts: Contact[] }) {
  useAgentContext("contacts", {
    description: "The contacts on screen",
    data: contacts.map(({ notes, ...row }) => row),
  });
  return (
    <div className="card">
      <table>
        <thead>
          <tr>
            <th>Contact</th>
            <th>Stage</th>
            <th className="number">Deal</th>
          </tr>
        </thead>
        <tbody>
          {contacts.map(({ id, name, company, stage, value }) => (
            <tr key={id}>
              <td>
                <Link href={`/contacts/${id}`}>{name}</Link>
                <div className="muted">{company}</div>
              </td>
              <td>
                <span className={`stage ${stage}`}>{stage}</span>
              </td>
              <td className="number">{dollars.format(value)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
