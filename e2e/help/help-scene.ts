import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { problemLogger, temporaryFolder } from "../server/agents.js";
import { startAgent } from "../support/test-agent.js";

export const BASE = "https://example.com/help";

export const REFUNDS = `---
title: Refunds
keywords: [reimbursement]
---
We refund any order.

## How long it takes

The money arrives within five days.

### By cheque

A cheque takes a month.

## Gift cards

Vouchers are never paid out.
`;

/** A folder with the given files, by their names within it. */
export function folderOf(files, folder = temporaryFolder()) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** An agent whose model makes the call that a message holds as JSON, and repeats any other message. */
export function startLibrarian(options) {
  const logger = problemLogger();
  const agent = startAgent(
    ({ userText, step }) => {
      if (!userText.startsWith('{"name"')) return userText;
      return step === 0 ? { calls: [JSON.parse(userText)] } : "Done.";
    },
    { logger, ...options },
  );
  async function use(name, args, client) {
    await client.sendMessage(JSON.stringify({ name, arguments: args }));
    const [outcome] = agent.model.requests.at(-1).results;
    return outcome.result ?? outcome;
  }
  return {
    ...agent,
    logged: logger.lines,
    search: (query, client = agent.client) => use("search_docs", { query }, client),
    read: (path, client = agent.client) => use("read_docs", { path }, client),
    /** What came with the user's latest message. */
    preface: () =>
      agent.model.requests.at(-1).messages.findLast(({ role }) => role === "user").context,
  };
}

export function startWithPages(files, options = {}) {
  return startLibrarian({ knowledge: { folder: folderOf(files), baseUrl: BASE }, ...options });
}
