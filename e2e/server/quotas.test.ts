import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { byHeader, problemLogger, startAgent } from "./agents.js";
import { PROTOCOLS, sayHello } from "./protocols.js";
import { describeStores } from "./stores.js";

// The clock stands still, so that no test straddles the end of a minute or a day. It is in the
// future, so that the database doesn't take the counters for expired.
const NOW = "2090-01-01T12:00:20Z";
beforeEach(() => vi.setSystemTime(NOW));
afterEach(() => vi.useRealTimers());

/** Each of its answers costs `usage`, by default 100 tokens. */
function modelCosting(usage = { inputTokens: 90, outputTokens: 10 }) {
  const reply = { finish: "stop", parts: [{ type: "text", text: "Hi." }], usage };
  return { id: "costly", generate: async () => reply };
}

describeStores((create) => {
  describe.each(PROTOCOLS)("under %s", (protocol) => {
    async function start(limits, options = {}) {
      const logger = problemLogger();
      const agent = startAgent({
        database: (await create()).database,
        model: modelCosting(),
        authenticate: byHeader,
        allowAnonymous: true,
        logger,
        limits,
        ...options,
      });
      async function send(...callers) {
        const outcomes = [];
        for (const caller of callers) outcomes.push(await sayHello(agent, protocol, caller));
        return outcomes;
      }
      return { send, lines: logger.lines };
    }
    const ann = { user: "ann" };
    const visitors = (count) =>
      Array.from({ length: count }, (_, n) => ({ address: `192.0.2.${n + 1}` }));

    test("signed-in users behind one address are counted as users, and visitors by it", async () => {
      const { send } = await start({ turnsPerMinute: 1 });
      const users = Array.from({ length: 6 }, (_, n) => ({ user: `user ${n}` }));
      expect(await send(...users, users[0])).toEqual([...Array(6).fill("ok"), "rate_limited"]);
      expect(await send({}, {}, {}, {}, {})).toEqual([...Array(4).fill("ok"), "rate_limited"]);
    });

    test("rates and budgets recover with a clock that was a month ahead", async () => {
      const { send } = await start({ turnsPerMinute: 1, tokensPerDayPerUser: 200 });
      const outcomes = [];
      const times = ["02-01T12:00", "01-01T12:00", "01-01T12:01", "01-01T12:02", "01-02T00:00"];
      for (const time of times) {
        vi.setSystemTime(`2090-${time}:00Z`);
        outcomes.push(...(await send(ann)));
      }
      expect(outcomes).toEqual(["ok", "ok", "ok", "daily_budget", "ok"]);
    });

    test("a spent budget is logged once, with the limit to raise", async () => {
      const { send, lines } = await start({ tokensPerDay: 100 });
      expect(await send(ann, ann, { user: "bob" })).toEqual(["ok", "daily_budget", "daily_budget"]);
      expect(lines).toMatchObject([
        { value: 100, message: expect.stringMatching(/raise limits.tokensPerDay$/) },
      ]);
    });

    test("visitors can spend only half of the budget where users can sign in", async () => {
      const { send, lines } = await start({ tokensPerDay: 400 });
      expect(await send(...visitors(3))).toEqual(["ok", "ok", "daily_budget"]);
      expect(lines).toMatchObject([{ limit: "visitorPercent" }]);
      expect(await send(ann, ann, ann)).toEqual(["ok", "ok", "daily_budget"]);

      const open = await start({ tokensPerDay: 400 }, { authenticate: undefined });
      expect(await open.send(...visitors(5))).toEqual([...Array(4).fill("ok"), "daily_budget"]);
    });
  });
});

test("cached input counts as a tenth", async () => {
  const model = modelCosting({ inputTokens: 1_000, cachedInputTokens: 1_000, outputTokens: 0 });
  const agent = startAgent({ model, limits: { tokensPerDay: 200 } });
  for (const expected of ["ok", "ok", "daily_budget"])
    expect(await sayHello(agent, "native")).toBe(expected);
});
