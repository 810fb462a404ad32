import { isDeepStrictEqual } from "node:util";
import { answerOf } from "../plan-turn.js";
import { effectOf } from "./turn-audit.js";

/** Checks a turn's words wherever they went. `before` has the audits of the turns played before it. */
export function auditMessages(audit, before) {
  const { plan, answer } = audit;
  const isDone = answer?.status === "DONE";
  audit.check(isDone, "not done", { stored: answer });
  if (isDone) audit.count("turns done");
  if (plan.secondAnswer) audit.count("answers regenerated");

  const earlier = before
    .map((other) => other.plan)
    .filter(({ name }) => plan.earlier.includes(name));
  checkTexts(audit, [...earlier, plan]);
  checkEvents(audit);
  checkModelRequests(audit);
  if (plan.isEdit) checkStandingActions(audit, before.at(-1));
}

function checkTexts(audit, plans) {
  const expected = plans.flatMap((plan) => [
    JSON.stringify(plan),
    answerOf(plan, plan.secondAnswer),
  ]);
  const stored = audit.turn.stored.map(({ content }) => content);
  audit.check(isDeepStrictEqual(stored, expected), "message lost or doubled", { expected, stored });
  for (const shown of audit.turn.views)
    audit.check(isDeepStrictEqual(shown, expected), "shown wrongly", { expected, shown });
}

function checkEvents(audit) {
  for (const [index, report] of audit.reported("complete").entries()) {
    // The page that sent a message is back from the cache, after another saw its answer to the end.
    const isLateNews = index > 0 && report.streamed === "";
    audit.check(isLateNews || report.streamed === report.content, "chunks don't add up", report);
  }
  for (const report of [...audit.reported("error"), ...audit.reported("uncaught")])
    audit.check(false, report.kind, report);
}

function checkModelRequests(audit) {
  const { plan, calls } = audit;
  const requests = audit.reported("asked-model");
  if (requests.some(({ summarized }) => summarized.length > 0)) audit.count("turns with a summary");
  for (const request of requests) {
    const { isPaired, summarized, shown, step, statuses } = request;
    audit.check(isPaired, "malformed history", request);
    const knowsAll = isDeepStrictEqual([...summarized, ...shown], [...plan.earlier, plan.name]);
    audit.check(knowsAll, "turn forgotten or doubled in the history", request);

    const lastStep = calls.filter(({ planned }) => plan.steps[step - 1]?.calls.includes(planned));
    const stored = lastStep.map((call) => call.stored?.status);
    audit.check(isDeepStrictEqual(statuses, stored), "model told otherwise", { request, stored });
  }
}

/** An edit drops a turn's words, and must list all that the turn did or may have done. */
function checkStandingActions(audit, replaced) {
  audit.count("messages edited");
  const expected = replaced.storedCalls
    .filter(({ functionName }) => functionName !== "ask_user" && functionName !== "readPage")
    // A script that ran to its end did nothing besides its calls.
    .flatMap((call) => [
      ...(call.calls ?? []),
      ...(call.calls && call.status === "success" ? [] : [call]),
    ])
    .filter((call) => effectOf(call) !== "not-done")
    .map((call) => `${call.functionName} ${effectOf(call)}`);
  const listed = (audit.message?.standingActions ?? []).flatMap(({ functionName, effect, count }) =>
    Array(count).fill(`${functionName} ${effect}`),
  );
  const isRight = isDeepStrictEqual(listed.sort(), expected.sort());
  audit.check(isRight, "edit misreports what stands", { expected, listed });
}
