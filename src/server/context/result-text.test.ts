import fc from "fast-check";
import { expect, test } from "vitest";
import { fitOutcome } from "../../functions/fit-outcome.js";
import { countAllCalls } from "../../functions/script-report.js";
import { resultText } from "./result-text.js";

const calls = (length, call) =>
  Array.from({ length }, (_, id) => ({ arguments: { id }, status: "success", ...call }));
const failure = { status: "error", code: "handler_error", error: "Declined", started: true };
const failedScript = (made) => ({ status: "error", script: { logs: [], calls: made } }) as const;
const shown = (outcome, bytes = 50_000) => JSON.parse(resultText(fitOutcome(outcome, bytes)));

test("one write among 600 reads is listed, and the reads are counted", () => {
  const reads = calls(600, { functionName: "order.get", readOnly: true });
  const write = { functionName: "order.ship", arguments: { id: 7 }, status: "success" };
  expect(shown(failedScript([...reads, write]))).toEqual({
    status: "error",
    tally: "order.ship: 1 succeeded; order.get: 600 read",
    callsMade: [write],
  });
});

test.each([50_000, 2_000])("a failure at refund 250 outlasts a cut to %i bytes", (bytes) => {
  const refund = { functionName: "refund" };
  const failed = { ...refund, ...failure, arguments: { id: 249 } };
  const { tally, callsMade, callsOnlyInTally } = shown(
    failedScript([...calls(249, refund), failed]),
    bytes,
  );
  expect(tally).toBe("refund: 1 failed and may have taken effect; refund: 249 succeeded");
  expect(callsMade.at(-1)).toMatchObject({ arguments: { id: 249 }, error: "Declined" });
  expect(callsMade.length + callsOnlyInTally).toBe(250);
});

test("neither many failures nor its own size push out the only write", () => {
  const failures = calls(600, { functionName: "get", readOnly: true, ...failure });
  const write = {
    functionName: "save",
    arguments: { text: "é".repeat(40_000) },
    status: "success",
  };
  expect(shown(failedScript([...failures, write])).callsMade.at(-1).arguments).toMatch(
    /^\{"text":"é+…$/,
  );
});

test("a script's calls say whether they began, unless their page is too old to tell", () => {
  const stopped = { functionName: "ship", arguments: {}, status: "cancelled" };
  const made = [
    { ...stopped, code: "stopped", started: true },
    { ...stopped, code: "stopped" },
    stopped,
  ];
  expect(shown(failedScript(made)).callsMade.map(({ effect }) => effect)).toEqual([
    "may have taken effect",
    "never started",
    undefined,
  ]);
});

test("a call that ended in mid-work says how far it got, and one that never began doesn't", () => {
  const stopped = { status: "cancelled", code: "stopped" };
  expect(shown({ ...stopped, started: true, progress: 60 }).effect).toMatch(
    /^Stopped at 60%, so it may have taken effect/,
  );
  expect(shown(failure).effect).toMatch(/^Failed after it began, so it may have taken effect/);
  expect(shown(stopped)).toEqual(stopped);
});

test("counts under any number of made-up names stay small, and still add up", () => {
  const names = Array.from({ length: 5000 }, (_, n) => "f".repeat(n % 500) + n);
  const omitted = Object.fromEntries(names.map((name) => [`${name} error`, 2]));
  const { script } = fitOutcome(
    { status: "error", script: { logs: [], calls: [], omitted } },
    50_000,
  );
  expect(JSON.stringify(script).length).toBeLessThan(10_000);
  expect(countAllCalls(script).reduce((sum, { count }) => sum + count, 0)).toBe(10_000);
});

test("cutting a report, however often, changes no count", () => {
  const call = fc.record({
    functionName: fc.constantFrom("a", "b.c", "an error", "__proto__"),
    arguments: fc.string({ maxLength: 300, size: "max" }),
    status: fc.constantFrom("success", "error", "cancelled", "unknown"),
    code: fc.constantFrom("stopped", "unserializable_result"),
    started: fc.boolean(),
    readOnly: fc.boolean(),
  });
  const counts = ({ script }) =>
    countAllCalls(script)
      .map((kind) => JSON.stringify(kind))
      .sort();
  fc.assert(
    fc.property(
      fc.array(call, { maxLength: 50, size: "max" }),
      fc.integer({ min: 400, max: 9000 }),
      (made, bytes) => {
        const once = fitOutcome(failedScript(made), bytes);
        expect(fitOutcome(once, bytes)).toEqual(once);
        expect(counts(fitOutcome(once, 400))).toEqual(counts(failedScript(made)));
      },
    ),
    { seed: 1, numRuns: 200 },
  );
});
