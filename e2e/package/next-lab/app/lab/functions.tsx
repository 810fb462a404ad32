"use client";

import { useAgentContext, useAgentFunction } from "pagehand/react";
import { save } from "./actions";

export function LabFunctions() {
  useAgentFunction({
    name: "save",
    description: "Saves, and then redirects or refuses if asked to.",
    async handler({ to = "" }) {
      // So the action starts in a later event than the call.
      await new Promise((resolve) => setTimeout(resolve, 20));
      return save(String(to));
    },
  });
  return null;
}

export function Count({ page, count }: { page: string; count: number }) {
  useAgentContext("count", { data: `The count is ${count}.` });
  useAgentFunction({
    name: "read",
    description: "Reads the page.",
    readOnly: true,
    handler: () => ({ page, count }),
  });
  return <h1>{page}</h1>;
}
