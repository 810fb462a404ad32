// The process that gets killed. What it has to report is appended to a file at once.
import { once } from "node:events";
import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { serveAgent, silentLogger } from "../support/agent.js";
import { planPlayingModel } from "./model.js";
import { resultOf } from "./result-of.js";

const [folder] = process.argv.slice(2);

function report(kind, data) {
  appendFileSync(join(folder, "reports"), `${JSON.stringify({ at: Date.now(), kind, ...data })}\n`);
}

async function handler({ key, ms, draft }) {
  report("start", { key, draft });
  await setTimeout(ms);
  report("end", { key });
  return resultOf(key);
}

async function undo({ params: { key, ms } }) {
  report("undo-start", { key });
  await setTimeout(ms);
  report("undo-end", { key });
}

process.on("disconnect", () => process.exit());
// It is forked ahead of time, and touches nothing until the last one has been killed.
await once(process, "message");
const { port } = await serveAgent({
  model: planPlayingModel(report, (turnName) => existsSync(join(folder, turnName))),
  database: join(folder, "agent.db"),
  tools: [
    { name: "gatedOnServer", description: "Works once approved", handler, requiresApproval: true },
    { name: "onServer", description: "Works on the server", handler, undo },
  ],
  console: { authorize: () => true },
  // The history is so short that most conversations need a summary.
  limits: { leaseMs: 2_000, historyTokens: 2_000 },
  logger: silentLogger,
});
process.send(port);
