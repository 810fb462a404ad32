import { checkEdit, checkQuestion } from "./asking.js";
import { answerOf } from "./plan-turn.js";
import { auditUndos } from "./undo.js";
import { auditFiles } from "./uploads.js";

/**
 * Compares what was planned with what the handlers reported and what the server stored.
 *
 * @param conversations Each has its `plans`, its `stored` messages, and what was `shown` after each turn.
 */
export function audit(conversations, reports, uploadedIds = []) {
  const faults = [];
  const counts = {
    turns: 0,
    done: 0,
    calls: 0,
    questions: 0,
    edits: 0,
    handlerRuns: 0,
    runsInTwins: 0,
  };
  const unknown = { handler: 0, script: 0, serverTool: 0 };
  const check = (holds, kind, where) => holds || faults.push({ kind, where });
  const reported = (kind, key) => reports.filter((it) => it.kind === kind && it.key === key);

  function checkRuns(key) {
    const [starts, ends] = [reported("start", key), reported("end", key)];
    counts.handlerRuns += starts.length;
    counts.runsInTwins += starts.filter(({ tab }) => tab === "twin").length;
    check(starts.length <= 1, "ran twice", key);
    check(!starts.some(({ tab }) => tab === "copy"), "ran in another tab", key);
    return { started: starts.length > 0, ended: ends.length > 0 };
  }

  function checkCall(planned, call) {
    counts.calls++;
    if (planned.name === "ask_user")
      return checkQuestion(planned, call, { reported, check, counts });
    checkEdit(planned, call, { reported, check, counts });
    const key = planned.arguments.key ?? planned.arguments.code;
    const { started, ended } = checkRuns(key);
    for (const [index, inner] of planned.inner?.entries() ?? []) {
      const runs = checkRuns(inner.key);
      const status = runs.ended ? "success" : runs.started ? "unknown" : undefined;
      check(call?.calls?.[index]?.status === status, "misreported by its script", inner.key);
    }
    if (call?.status !== "unknown") {
      const isRight = planned.inner || (ended && (call?.result?.key ?? call?.result) === key);
      return check(
        call?.status === "success" && started && isRight,
        "wrong result",
        `${key}: ${JSON.stringify(call)}`,
      );
    }
    const kinds = { script: "script", onServer: "serverTool", gatedOnServer: "serverTool" };
    const kind = kinds[planned.name] ?? "handler";
    unknown[kind]++;
    // A kill can fall between a server tool's handler and the write on either side of it.
    if (kind === "serverTool")
      return check(
        reports.some((it) => it.kind === "kill" && it.turns.includes(key.split(".")[0])),
        "unknown with no kill",
        key,
      );
    check(started || reported("begun", key).length > 0, "unknown but never started", key);
    check(!ended, "unknown but finished", key);
  }

  for (const { plans, stored, shown } of conversations) {
    const texts = (messages) => JSON.stringify(messages.map(({ content }) => content));
    const expected = plans.flatMap((plan) => [JSON.stringify(plan), answerOf(plan)]);
    check(texts(stored) === JSON.stringify(expected), "message lost or doubled", plans[0].name);
    for (const { messages, turns } of shown)
      check(
        texts(messages) === texts(stored.slice(0, 2 * turns)),
        "shown wrongly",
        plans[turns - 1].name,
      );

    for (const [index, plan] of plans.entries()) {
      const answer = stored[2 * index + 1];
      counts.turns++;
      if (answer?.status === "DONE") counts.done++;
      check(answer?.status === "DONE", "not done", plan.name);
      const calls = answer?.parts.flatMap(({ call }) => call ?? []) ?? [];
      const planned = plan.steps.flatMap((step) => step.calls);
      check(calls.length === planned.length, "call lost or doubled", plan.name);
      for (const [place, call] of planned.entries()) checkCall(call, calls[place]);
    }
  }

  /** The page that sent a message is back from the cache, after another saw its answer to the end. */
  const isLateNews = ({ messageId, streamed, at }) =>
    streamed === "" &&
    reports.some((it) => it.kind === "complete" && it.messageId === messageId && it.at < at);

  for (const report of reports) {
    const { kind } = report;
    if (kind === "history") check(report.paired, "malformed history", report.turn);
    if (kind === "complete" && !isLateNews(report))
      check(report.streamed === report.content, "chunks don't add up", report.content);
    if (kind === "error" || kind === "uncaught") check(false, kind, report.code ?? report.message);
  }
  const { undos, faults: undoFaults } = auditUndos(conversations, reports);
  const { files, faults: fileFaults } = auditFiles(conversations, reports, uploadedIds);
  return { ...counts, unknown, undos, files, faults: [...faults, ...undoFaults, ...fileFaults] };
}
