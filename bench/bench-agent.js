// The `--config` module of the servers that the benches start.
import { setTimeout } from "node:timers/promises";

const { LEDGER_URL } = process.env;

const reply = (...parts) => ({ finish: "stop", parts });
const callTo = (name) => ({ type: "call", name, arguments: "{}" });

/**
 * For "ping", calls the page's function and repeats its result. For "hoard", calls it 32 times at
 * every step. For anything else, slowly repeats the message, calls the page and the server, and
 * repeats the message again.
 */
async function generate({ messages, onText, signal }) {
  const [{ text }] = messages.findLast(({ role }) => role === "user").parts;
  const { results } = messages.at(-1);
  if (text === "hoard") return reply(...Array.from({ length: 32 }, () => callTo("ping")));
  if (text.startsWith("ping")) {
    if (!results) return reply(callTo("ping"));
    return reply({ type: "text", text: `Got ${JSON.parse(results[0].content).result}.` });
  }
  for (const word of text.split(/(?= )/)) {
    await setTimeout(25, undefined, { signal });
    onText(word);
  }
  return reply({ type: "text", text }, ...(results ? [] : [callTo("ping"), callTo("pay")]));
}

async function pay(_params, _onProgress, { conversationId }) {
  await fetch(`${LEDGER_URL}/${conversationId}`, { method: "POST" });
  // Long enough for some kills to land between the effect and its record.
  await setTimeout(200);
}

process.on("message", async () => {
  // Native memory is freed by finalizers, some time after the collection that found it dead.
  for (let round = 0; round < 3; round++) {
    globalThis.gc();
    await setTimeout(100);
  }
  process.send({ ...process.memoryUsage(), peakRss: process.resourceUsage().maxRSS * 1024 });
});

export default {
  model: { id: "bench", generate },
  tools: LEDGER_URL ? [{ name: "pay", description: "Pays.", handler: pay }] : [],
  // The limits are on, so that their queries are measured, and out of reach of one address's load.
  limits: {
    turnsPerMinute: 1e6,
    tokensPerDay: 1e12,
    tokensPerDayPerUser: 1e12,
    storedBytesPerDay: 1e12,
    storedBytesPerDayPerUser: 1e12,
    busyMsPerMinute: 1e6,
  },
};
