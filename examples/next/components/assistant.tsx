"use client";

import { useRouter } from "next/navigation";
import { AgentChat, useAgentFunction, useAgentNavigation } from "pagehand/react";
import { createContact, setStage } from "@/lib/actions";
import { newContact, stageChange } from "@/lib/contact";

const ROUTES = [
  { name: "contacts", path: "/contacts", description: "All contacts" },
  { name: "contact", path: "/contacts/:id", description: "One contact, with its notes" },
  { name: "pipeline", path: "/pipeline", description: "Deals by stage, for admins" },
];

const QUESTIONS = ["Which open deal is the largest?", "Show me Mei Tanaka"];
const CHANGES = ["Add Lena Fischer of Alder Books, at $15,000", "Who changed what today?"];

/** The chat, and the functions that every page has. */
export function Assistant({ isAdmin }: { isAdmin: boolean }) {
  useAgentNavigation(useRouter().push, ROUTES);
  return (
    <>
      {isAdmin && <AdminFunctions />}
      <AgentChat appLabel="Harbor" suggestions={isAdmin ? CHANGES : QUESTIONS} />
    </>
  );
}

function AdminFunctions() {
  useAgentFunction({
    name: "createContact",
    description: "Adds a contact as a lead, and opens its page.",
    zodSchema: newContact,
    handler: (contact) => createContact(contact),
  });
  useAgentFunction({
    name: "setStage",
    description: "Moves a contact's deal to a stage.",
    zodSchema: stageChange,
    handler: (change) => setStage(change),
  });
  return null;
}
