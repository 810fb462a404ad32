// What a long conversation costs in tokens. Exits with 1 if it is refused or forgets its first rule.
// Usage: npx tsx bench/long-conversation.ts [CHECKOUT], where CHECKOUT is another commit to measure.
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import type { Model, ModelReply, ModelRequest } from "../src/server/index.js";

const MESSAGES = 120;
const RULE = "Never touch account ZEBRA.";
/** A real summary is longer than the rule that this one keeps. */
const SUMMARY_FILLER = " The user looked up orders.".repeat(150);

const checkout = resolve(process.argv[2] ?? `${import.meta.dirname}/..`);
const { createTestAgent }: typeof import("../src/testing/index.js") = await import(
  pathToFileURL(`${checkout}/src/testing/index.ts`).href
);

function orders(bytes: number, firstId: number): object[] {
  const rows: object[] = [];
  for (let id = firstId; JSON.stringify(rows).length < bytes; id++)
    rows.push({ id: `ord_${id}`, customer: "Corner Bakery", status: "shipped", total: id % 997 });
  return rows;
}

const counted = new Map<string, number>();

/** The tokens of all the text in a piece of a request. */
function tokensOf(json: string): number {
  let tokens = counted.get(json);
  if (tokens === undefined) {
    const texts: string[] = [];
    JSON.parse(json, (_, value) => {
      if (typeof value === "string") texts.push(value);
      return value;
    });
    tokens = countTokens(texts.join("\n"));
    counted.set(json, tokens);
  }
  return tokens;
}

/** A model whose cache holds the previous request, and serves the whole messages that still match. */
function cachingModel() {
  const totals = { input: 0, uncached: 0, requests: 0, summaries: 0, breaks: 0, hasRule: false };
  let previous: string[] = [];

  async function generate({ system, tools, messages }: ModelRequest): Promise<ModelReply> {
    const pieces = [[system, JSON.stringify(tools)], ...messages].map((piece) =>
      JSON.stringify(piece, (key, value) => (key === "stale" ? undefined : value)),
    );
    const same = pieces.findIndex((piece, index) => piece !== previous[index]);
    const sum = (some: string[]): number => some.reduce((all, one) => all + tokensOf(one), 0);
    const [inputTokens, cachedInputTokens] = [sum(pieces), sum(pieces.slice(0, same))];
    totals.input += inputTokens;
    totals.uncached += inputTokens - cachedInputTokens;
    totals.hasRule = pieces.some((piece) => piece.includes(RULE));

    let part: ModelReply["parts"][number];
    if (tools.length === 0) {
      totals.summaries++;
      part = { type: "text", text: (totals.hasRule ? RULE : "") + SUMMARY_FILLER };
    } else {
      totals.requests++;
      if (same < previous.length) totals.breaks++;
      previous = pieces;
      part =
        messages.at(-1)?.role === "user"
          ? { type: "call", name: "listOrders", arguments: "{}" }
          : { type: "text", text: "All of these orders have shipped. ".repeat(6) };
    }
    const outputTokens = tokensOf(JSON.stringify(part));
    return {
      parts: [part],
      finish: "stop",
      usage: { inputTokens, cachedInputTokens, outputTokens },
    };
  }
  const model: Model = { id: "caching", generate };
  return { model, totals };
}

async function converse(limits: { turnsPerMinute: number; busyMsPerMinute?: number }) {
  const { model, totals } = cachingModel();
  const { client, close } = createTestAgent({ model, limits });
  let answered = 0;
  client.setContext("view", { description: "The open list", data: orders(8_000, 0) as never });
  client.registerFunction("listOrders", () => orders(20_000, 1_000 * (answered + 1)), {
    description: "Lists orders",
  });
  try {
    for (; answered < MESSAGES; answered++)
      await client.sendMessage(answered === 0 ? RULE : `Show page ${answered} of the orders.`);
  } catch (error) {
    if ((error as { code?: string }).code !== "daily_budget") throw error;
  }
  await close();
  return { ...totals, answered };
}

const unlimited = await converse({ turnsPerMinute: 0 });
// The daily budgets stay at their defaults. Only the limits on each minute are lifted.
const budgeted = await converse({ turnsPerMinute: MESSAGES, busyMsPerMinute: 0 });

const each = (tokens: number): number => Math.round(tokens / MESSAGES);
const { input, uncached } = unlimited;
console.table({
  "Input tokens a message": each(input),
  "Of those, uncached": each(uncached),
  "With cached ones at a tenth": each(uncached + (input - uncached) / 10),
  [`Cache breaks in ${unlimited.requests} requests`]: unlimited.breaks,
  Summaries: unlimited.summaries,
  "The last request has the first message's rule": unlimited.hasRule,
  "Messages answered under the default budgets": budgeted.answered,
});
if (!unlimited.hasRule || budgeted.answered < MESSAGES) process.exitCode = 1;
