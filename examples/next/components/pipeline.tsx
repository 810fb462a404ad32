"use client";

import Link from "next/link";
import { useAgentContext } from "pagehand/react";
import { type Contact, dollars, STAGES, totalValue } from "@/lib/contact";

export function Pipeline({ contacts }: { contacts: Contact[] }) {
  const columns = STAGES.map((stage) => {
    const deals = contacts.filter((contact) => contact.stage === stage);
    return { stage, deals, total: totalValue(deals) };
  });
  useAgentContext("pipeline", {
    description: "The dollars at each stage",
    data: Object.fromEntries(columns.map(({ stage, total }) => [stage, total])),
  });
  return (
    <>
      <h1>Pipeline</h1>
      <div className="columns">
        {columns.map(({ stage, deals, total }) => (
          <section key={stage} className="card">
            <span className={`stage ${stage}`}>{stage}</span>
            <h2 className="total">{dollars.format(total)}</h2>
            {deals.map(({ id, company }) => (
              <p key={id}>
                <Link href={`/contacts/${id}`}>{company}</Link>
              </p>
            ))}
          </section>
        ))}
      </div>
    </>
  );
}
