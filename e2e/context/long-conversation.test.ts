import { call, createTestAgent, scriptedModel } from "pagehand/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { silentLogger } from "../support/agent.js";
import {
  cacheBreaks,
  copiesOf,
  expectWellFormed,
  resultsOf,
  rows,
  textOf,
  transcriptOf,
  userMessages,
} from "./requests.js";

/** Knows no rule of its own: it copies what the request shows. */
function keepRules(request) {
  const texts = transcriptOf(request).map(({ user, earlierSummary }) => user ?? earlierSummary);
  return `Standing instructions: ${texts.join(" ").match(/Never [^.]+\./g) ?? "none"}`;
}

// The scripted model reports no usage, so every token is charged in full, as with no prompt cache.
test("120 messages with large results fit the default budgets, and keep the first one's rule", async () => {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.UTC(2030, 0, 1, 8) });
  onTestFinished(() => vi.useRealTimers());
  const model = scriptedModel(({ step }) => (step === 0 ? call("list") : "All shipped."), {
    summarize: keepRules,
  });
  // This is the default rate. Naming it turns on the budgets that `createTestAgent` leaves off.
  const limits = { turnsPerMinute: 30 };
  const { client, close } = createTestAgent({ model, limits, logger: silentLogger });
  onTestFinished(close);
  let sent = 0;
  client.setContext("view", { description: "The open list", data: rows(8_000, "THE-CONTEXT") });
  client.registerFunction("list", () => rows(20_000, `result ${sent}.`), { description: "Lists" });

  for (; sent < 120; sent++) {
    const reply = await client.sendMessage(sent ? `Page ${sent}` : "Never touch account ZEBRA.");
    expect(reply.status).toBe("DONE");
    vi.setSystemTime(Date.now() + 60_000);
  }

  const { requests } = model;
  expect(requests).toHaveLength(240);
  requests.forEach((request, index) => {
    expectWellFormed(request);
    expect(copiesOf("THE-CONTEXT", request)).toBe(1);
    expect(copiesOf("Never touch account ZEBRA.", request)).toBe(1);
    const turn = Math.floor(index / 2);
    if (turn > 0) expect(textOf(request)).toContain(`result ${turn - 1}.`);
  });
  const last = requests.at(-1);
  expect(userMessages(last)[0].context).toMatch(/^<summary>.*Never touch account ZEBRA/s);
  expect(resultsOf(last).at(-1).result).toEqual(rows(20_000, "result 119."));

  expect(cacheBreaks(requests).length).toBeLessThanOrEqual(24);
  expect(model.summaryRequests.length).toBeLessThanOrEqual(3);
  const summarized = model.summaryRequests.flatMap(transcriptOf).flatMap(({ user }) => user ?? []);
  expect(new Set(summarized).size).toBe(summarized.length);
  expect(summarized.length + userMessages(last).length).toBe(120);
}, 180_000);

test.each([1, 2, 3])(
  "in random conversation %i, every request fits, is whole, shows the current context once, and mostly extends the last",
  async (seed) => {
    let state = seed * 7919;
    const below = (limit) => {
      state = (state * 48271) % 2147483647;
      return state % limit;
    };
    const contextWindow = [16_000, 24_000, 32_000][seed % 3];
    let [view, steps, turn] = [0, 0, 0];
    const model = scriptedModel(
      (request) => {
        expectWellFormed(request);
        expect(textOf(request).length / 5 + request.maxOutputTokens).toBeLessThan(contextWindow);
        for (const other of [0, 1, 2]) expect(copiesOf(`VIEW-${other}`, request)).toBeLessThan(2);
        expect(copiesOf(`VIEW-${view}`, request)).toBe(1);
        expect(textOf(request)).toContain("Never say never.");
        if (turn > 0) expect(textOf(request)).toContain(`Message ${turn - 1}.`);
        return request.step < steps ? call("act") : "word ".repeat(1 + below(150));
      },
      { summarize: keepRules },
    );
    const { client, close } = createTestAgent({ model, contextWindow, logger: silentLogger });
    onTestFinished(close);
    const wander = () => {
      if (below(4) === 0) view = below(3);
    };
    const act = () => {
      wander();
      return rows(below(8) === 0 ? below(contextWindow / 2) : below(1_500));
    };
    client.setContext("view", { data: () => rows(1_000, `VIEW-${view}`) });
    client.registerFunction("act", act, { description: "Acts" });

    for (; turn < 60; turn++) {
      wander();
      steps = below(4);
      await client.sendMessage(`Message ${turn}. ${turn === 0 ? "Never say never." : ""}`);
    }
    const breaks = cacheBreaks(model.requests);
    expect(model.summaryRequests.length).toBeGreaterThan(0);
    expect(breaks.length).toBeLessThan(model.requests.length / 8);
    for (const { messages } of breaks)
      expect(messages.map(({ stale }) => stale)).not.toContain(false);
  },
);
