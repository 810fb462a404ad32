import { AgentClient } from "pagehand";
import { inParallel } from "../../bench/bench-server.js";
import { seededRandom } from "../chaos/seeded-random.js";
import { listen } from "../support/listen.js";
import { startHost } from "./host.js";

/**
 * Takes turns on a simulated host that cuts some responses off. Each has two steps, a call in the
 * page and a server tool. Calls are counted here, where no kill can lose a count.
 */
export async function takeTurns({ turns, atOnce, cutShare, seed, ...hostOptions }) {
  const runs = new Map();
  const count = (key) => runs.set(key, (runs.get(key) ?? 0) + 1);
  const ledger = await listen((incoming, response) => {
    count(`server ${incoming.url.slice(1)}`);
    response.end();
  });
  const random = seededRandom(seed);
  const cuts = new Map();
  // At most twice for each user, which stays within `limits.takeovers`.
  function shouldCut(user) {
    if (cuts.get(user) === 2 || !random.chance(cutShare)) return false;
    cuts.set(user, (cuts.get(user) ?? 0) + 1);
    return true;
  }
  const host = await startHost({ ...hostOptions, ledgerUrl: ledger.url, shouldCut });

  async function takeTurn(index) {
    const client = new AgentClient({ baseUrl: host.url });
    client.on("warning", () => {});
    let wasRewritten = false;
    client.on("message:reset", () => {
      wasRewritten = true;
    });
    const ping = (_, __, { conversationId }) => count(`page ${conversationId}`);
    client.registerFunction("ping", ping, { description: "Pings." });

    const text = Array.from({ length: 12 }, (_, word) => `${index}.${word}`).join(" ");
    const message = await client.sendMessage(text).catch((error) => ({ error, parts: [] }));
    client.destroy();
    const { status, parts, conversationId, error } = message;
    const texts = parts.filter(({ type }) => type === "text").map((part) => part.text);
    const payment = parts.findLast(({ type }) => type === "call")?.call.status;
    const isRight =
      status === "DONE" &&
      texts.join("|") === `${text}|${text}` &&
      runs.get(`page ${conversationId}`) === 1 &&
      (payment === "unknown" ||
        (payment === "success" && runs.get(`server ${conversationId}`) === 1));
    return { isRight, wasRewritten, payment, summary: { status, texts, payment, error } };
  }

  try {
    const taken = await inParallel(turns, atOnce, takeTurn);
    return {
      ...host.counts,
      wrong: taken.filter(({ isRight }) => !isRight).map(({ summary }) => summary),
      rewritten: taken.filter(({ wasRewritten }) => wasRewritten).length,
      unknown: taken.filter(({ payment }) => payment === "unknown").length,
      ranTwice: [...runs.values()].filter((times) => times > 1).length,
    };
  } finally {
    await Promise.all([host.close(), ledger.close()]);
  }
}
