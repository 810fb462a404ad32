import { fitOutcome } from "../../functions/fit-outcome.js";
import { AgentError } from "../../protocol/errors.js";
import { interrupted, type Outcome } from "../../protocol/outcome.js";
import {
  type CallProgress,
  hasEnded,
  type ProgressReport,
  type WireAnswer,
} from "../../protocol/wire.js";
import { jsonSize } from "../base/json-size.js";
import { accountOf } from "../quotas/quotas.js";
import type { Meter } from "../quotas/throttle.js";
import { answer, reportProgress } from "../turn/call-transitions.js";
import { end, type Transition, updatePage, updateUser } from "../turn/transitions.js";
import { type Caller, openCalls, type Page, type Turn } from "../turn/turn.js";
import type { Change } from "../turn/turn-writer.js";
import { acceptPage, type PageInput } from "./accept-page.js";
import { checkAnswers } from "./check-answers.js";
import { dependenciesFor, type SharedDependencies } from "./dependencies.js";

/** What a page has to tell about a turn that has begun. The records are by call id. */
export interface Report {
  results?: Record<string, Outcome>;
  answers?: Record<string, WireAnswer>;
  approved?: string[];
  progress?: ProgressReport;
  page?: PageInput;
}

/**
 * Stores a report and applies `then`, in one write. If an answer or the page's new state is refused,
 * its results are stored all the same, since those calls have happened.
 */
export async function recordReport(
  caller: Caller,
  known: Turn,
  report: Report,
  then: Transition,
  dependencies: SharedDependencies,
): Promise<Change> {
  const { writer, quotas, throttle, limits, files } = dependencies;
  const meter = throttle.meter(accountOf(caller));
  const { results, progress } = await fitReport(report, known, limits.resultBytes, meter);
  for (const [id, outcome] of results) results.set(id, await files.bindResult(known, outcome));
  const { answers, refusal: badAnswer } = checkAnswers(known, report.answers);

  async function write(last: Transition): Promise<Change> {
    const change = await writer.change(known, (turn) => {
      const answered = answer(turn, { results, answers, approved: report.approved });
      const reported = progress ? reportProgress(answered, progress) : answered;
      return last(updateUser(reported, caller.user));
    });
    const replies = [...results.values(), ...answers.values()];
    const bytes = await addedBytes(known, replies, progress, meter);
    await quotas.for(known).chargeStored(known.account, bytes);
    return change;
  }

  if (badAnswer) {
    await write((turn) => turn);
    throw badAnswer;
  }
  if (!report.page || hasEnded(known.status)) return write(then);

  /** For what waiting won't mend. A running turn meets the same before its next step. */
  function fail({ type, code, message }: AgentError): Promise<Change> {
    const error = { type, code, message };
    return write((turn) => (turn.status === "WAITING" ? end(turn, "ERROR", { error }) : turn));
  }

  const own = await dependenciesFor(caller.user, known, dependencies).catch(
    (error: AgentError) => error,
  );
  if (own instanceof AgentError) return fail(own);
  let page: Page;
  try {
    page = await acceptPage(caller, report.page, own);
  } catch (refusal) {
    if (refusal instanceof AgentError && refusal.code === "daily_budget") return fail(refusal);
    await write((turn) => turn);
    throw refusal;
  }
  return write((turn) => then(updatePage(turn, page)));
}

/** Keeps what is said of open calls, cut to size. */
async function fitReport(
  report: Report,
  turn: Turn,
  bytes: number,
  meter: Meter,
): Promise<{ results: Map<string, Outcome>; progress: ProgressReport | undefined }> {
  const fit = (outcome: Outcome): Promise<Outcome> => meter.run(() => fitOutcome(outcome, bytes));
  const results = new Map<string, Outcome>();
  const calls: Record<string, CallProgress> = {};
  for (const { id } of openCalls(turn)) {
    const outcome = report.results?.[id];
    if (outcome) results.set(id, await fit(outcome));
    const progress = report.progress?.calls[id];
    if (!progress) continue;
    const { script } = await fit({ ...interrupted(), script: progress.script });
    calls[id] = { ...progress, script };
  }
  return { results, progress: report.progress && { sequence: report.progress.sequence, calls } };
}

/** What a report adds to the database. Progress replaces the last, so only its growth counts. */
async function addedBytes(
  before: Turn,
  replies: (Outcome | WireAnswer)[],
  progress: ProgressReport | undefined,
  meter: Meter,
): Promise<number> {
  const replaced = jsonSize(openCalls(before).map((call) => call.progress));
  let bytes = Math.max(0, jsonSize(Object.values(progress?.calls ?? {})) - replaced);
  for (const reply of replies) bytes += await meter.run(() => jsonSize(reply));
  return bytes;
}
