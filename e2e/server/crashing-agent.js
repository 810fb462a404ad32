// A `--config` module for servers that get killed. What it does is noted in the file NOTES, and its
// model and its tool hang for as long as the file HOLD exists.
import { appendFileSync, existsSync } from "node:fs";
import { setTimeout } from "node:timers/promises";

const { NOTES, HOLD, LEASE_MS } = process.env;

async function noteAndHold(what) {
  appendFileSync(NOTES, `${what}\n`);
  while (existsSync(HOLD)) await setTimeout(20);
}

async function generate({ messages, onText }) {
  const last = messages.at(-1);
  const reply = (part) => ({ finish: "stop", parts: [part] });
  if (last.role === "tool")
    return reply({ type: "text", text: JSON.parse(last.results[0].content).status });
  if (last.parts[0].text === "pay") return reply({ type: "call", name: "pay", arguments: "{}" });
  onText("One.");
  await noteAndHold("step");
  onText(" Two.");
  return reply({ type: "text", text: "One. Two." });
}

export default {
  model: { id: "holding", generate },
  tools: [{ name: "pay", description: "Pays.", handler: () => noteAndHold("paid") }],
  limits: { leaseMs: Number(LEASE_MS), shutdownMs: 30_000 },
};
