// The process that gets killed. What it has to report is appended to a file at once.
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { scriptedModel } from "pagehand/testing";
import { serveAgent, silentLogger } from "../support/agent.js";

const [folder] = process.argv.slice(2);
const report = (entry) => appendFileSync(join(folder, "reports"), `${JSON.stringify(entry)}\n`);

/** As a provider demands: each call is answered in the very next message, and nothing else is. */
function isPaired(messages) {
  return [...messages, {}].every(({ results = [] }, index) => {
    const calls = messages[index - 1]?.parts?.filter(({ type }) => type === "call") ?? [];
    return String(calls.map(({ id }) => id)) === String(results.map(({ callId }) => callId));
  });
}

const model = scriptedModel(({ messages, userText, step }) => {
  model.requests.length = 0;
  const { name, steps } = JSON.parse(userText);
  report({ kind: "history", turn: name, paired: isPaired(messages) });
  return { ...steps[step], delayMs: 15 };
});

async function handler({ key, ms, draft }) {
  report({ kind: "start", key, draft });
  await setTimeout(ms);
  report({ kind: "end", key });
  return key;
}

async function undo({ params: { key, ms } }) {
  report({ kind: "undo-start", key });
  await setTimeout(5 * ms);
  report({ kind: "undo-end", key });
}

process.on("disconnect", () => process.exit());
// It is forked ahead of time, and touches nothing until the last one has been killed.
await once(process, "message");
const { port } = await serveAgent({
  model,
  database: join(folder, "agent.db"),
  tools: [
    { name: "gatedOnServer", description: "Works once approved", handler, requiresApproval: true },
    { name: "onServer", description: "Works on the server", handler, undo },
  ],
  limits: { leaseMs: 2_000 },
  logger: silentLogger,
});
process.send(port);
