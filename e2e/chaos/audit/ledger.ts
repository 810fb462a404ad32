import { isDeepStrictEqual } from "node:util";
import { Result } from "./result.js";
import { callsIn, messagesOf } from "./turn-audit.js";

/** The console's totals must be those of the turns that were played, the replaced ones included. */
export function auditLedger(turns, { totals, functions }) {
  const shown = new Result();
  shown.count("turns", totals.turns);
  shown.count("turns done", totals.endings.DONE);
  for (const figures of functions.filter(({ calls }) => calls > 0)) countFunction(shown, figures);

  const expected = recount(turns);
  const result = new Result();
  result.count("totals of the console compared", Object.keys(expected.counts).length);
  if (!isDeepStrictEqual(shown.counts, expected.counts)) {
    const evidence = { expected: expected.counts, shown: shown.counts };
    result.faults.push({ kind: "wrong totals", where: "the console", evidence });
  }
  return result;
}

function recount(turns) {
  const result = new Result();
  const answers = turns.map((turn) => messagesOf(turn)[1]);
  result.count("turns", turns.length);
  result.count("turns done", answers.filter((answer) => answer?.status === "DONE").length);

  const direct = answers.flatMap(callsIn).filter(({ functionName }) => functionName !== "ask_user");
  for (const call of direct) {
    const undone = call.undo?.undone ?? 0;
    countCall(result, call, Math.min(undone, 1));
    // A script has one undo for all its calls, which here are all of one function.
    for (const [index, inner] of (call.calls ?? []).entries())
      countCall(result, inner, index < undone ? 1 : 0);
  }
  return result;
}

function countCall(result, { functionName, status, code }, undos) {
  const failures = status === "error" || status === "unknown" ? 1 : 0;
  const declines = code === "declined" ? 1 : 0;
  countFunction(result, { name: functionName, calls: 1, failures, declines, undos });
}

function countFunction(result, figures) {
  for (const total of ["calls", "failures", "declines", "undos"])
    result.count(`${figures.name}: ${total}`, figures[total]);
}
