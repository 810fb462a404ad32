import { after } from "next/server";
import { createRouteHandlers, defineTool } from "pagehand/server";
import { z } from "zod";
import { database, listContacts } from "@/lib/database";
import { currentUser } from "@/lib/session";

const findContacts = defineTool({
  name: "findContacts",
  description: "Finds contacts by a part of their name or company.",
  zodSchema: z.object({ text: z.string() }),
  readOnly: true,
  handler: ({ text }) =>
    listContacts().filter(({ name, company }) =>
      `${name} ${company}`.toLowerCase().includes(text.toLowerCase()),
    ),
});

const readAuditLog = defineTool({
  name: "readAuditLog",
  description: "Lists the last 50 changes, and who made them.",
  readOnly: true,
  handler: () => database.auditLog.slice(-50),
});

const ADMIN = {
  instructions: "You help an admin of this CRM, who can change contacts and read the audit log.",
  tools: [findContacts, readAuditLog],
};

const VIEWER = {
  instructions: "You help a viewer of this CRM. For any change, they must ask an admin.",
  tools: [findContacts],
};

// The model and the database come from PAGEHAND_MODEL and PAGEHAND_DATABASE.
export const { GET, POST, DELETE } = createRouteHandlers(
  {
    authenticate: currentUser,
    forUser: (user) => (user?.role === "admin" ? ADMIN : VIEWER),
    console: { authorize: async () => (await currentUser())?.role === "admin" },
  },
  { waitUntil: after },
);
