// The transitions of the calls in a turn's last step. They follow the rules in `transitions.ts`.
import { isObject, type Json } from "../../base/json.js";
import { isSameJson, type Proposal } from "../../functions/check-edit.js";
import type { ErrorBody } from "../../protocol/errors.js";
import {
  cancelled,
  failed,
  interrupted,
  notStarted,
  type Outcome,
} from "../../protocol/outcome.js";
import {
  hasEnded,
  type ProgressReport,
  type SealedJournal,
  type WireAnswer,
} from "../../protocol/wire.js";
import {
  type ApprovalAsk,
  approvalOf,
  type Call,
  openCalls,
  type Turn,
  waitsForPage,
} from "./turn.js";

/** A question that is different every time, such as one with a clock in it, must not go on for ever. */
const MOST_ROUNDS = 5;

const APPROVED = { approved: true } as const;

const NOT_ANSWERED = cancelled("stopped", "The turn ended before the user answered.");

export const NOBODY_TO_ASK: Outcome = cancelled(
  "declined",
  "This call needs a person's approval, which this client can't ask for.",
);

/** Told of an approval, an AG-UI agent runs its own arguments, and those aren't what was approved. */
const UNEDITABLE = cancelled(
  "declined",
  "Not run: the user wanted other arguments, and this tool's can't be changed. Ask what they want.",
);

const OUTDATED_APPROVAL = failed(
  "approval_outdated",
  "Not run: what this call would do changed after the user approved it. Call it again, so that they are asked anew.",
);

const UNSTABLE_APPROVAL = failed(
  "approval_outdated",
  `Not run: what this call would do changed after each of ${MOST_ROUNDS} approvals. Tell the user, and don't call it again.`,
);

/** What a page says to the calls that wait for it, by call id. */
export interface Replies {
  results?: ReadonlyMap<string, Outcome>;
  answers?: ReadonlyMap<string, WireAnswer>;
  /** Approvals that name no round, and so hold only for the first. */
  approved?: readonly string[];
}

export function mapCalls(turn: Turn, map: (call: Call) => Call): Turn {
  const step = turn.steps.at(-1);
  const calls = step?.calls.map(map) ?? [];
  if (!step || calls.every((call, index) => call === step.calls[index])) return turn;
  return { ...turn, steps: turn.steps.with(-1, { ...step, calls }) };
}

export function finished(open: Call, outcome: Outcome): Call {
  const { code, progress, ...call } = open;
  const approval = approvalOf(open);
  if (approval) call.ask = { ...approval, parameters: undefined };
  // Whoever reports an interrupted call wasn't there, and doesn't know that it was edited.
  const edit = progress?.arguments ?? approval?.answer?.arguments;
  const lacksEdit = outcome.status === "unknown" && edit !== undefined;
  return {
    ...call,
    state: "finished",
    outcome: lacksEdit ? { ...outcome, arguments: edit } : outcome,
  };
}

/** A running turn starts to wait once all that is left of its step is up to the page. */
export function waitIfDue(turn: Turn): Turn {
  const open = openCalls(turn);
  return open.length > 0 && open.every(waitsForPage) ? { ...turn, status: "WAITING" } : turn;
}

/** The page's results and answers. The first result wins, and a server tool can only be declined. */
export function answer(turn: Turn, { results, answers, approved }: Replies): Turn {
  return mapCalls(turn, (call) => {
    if (!waitsForPage(call)) return call;
    const outcome = results?.get(call.id);
    if (call.runsOn === "page") return outcome ? finished(call, outcome) : call;
    if (outcome?.status === "cancelled")
      return finished(call, { ...outcome, started: undefined, arguments: undefined });

    const given = answers?.get(call.id);
    if (given) return given.round === call.ask?.round ? answered(call, given.value) : call;
    if (!approvalOf(call) || !approved?.includes(call.id)) return call;
    // A page that knows no rounds would send this same list again for as long as the call waits.
    return call.ask?.round === 0 ? answered(call, APPROVED) : finished(call, OUTDATED_APPROVAL);
  });
}

/** What an answer does to a waiting call. An approval that doesn't say yes leaves it waiting. */
function answered(call: Call, value: Json): Call {
  const approval = approvalOf(call);
  if (!approval) return finished(call, { status: "success", result: { answer: value } });
  if (!isObject(value) || value.approved !== true) return call;
  if (call.agentCallId !== undefined && value.arguments !== undefined)
    return finished(call, UNEDITABLE);
  const answer: ApprovalAsk["answer"] = {
    ...APPROVED,
    ...(value.arguments !== undefined && { arguments: value.arguments }),
    ...(value.confirm === true && { confirm: true }),
  };
  return { ...call, state: "pending", ask: { ...approval, answer } };
}

/** Keeps how far the page is with its calls, for `closeOpenCalls` and for other tabs. */
export function reportProgress(turn: Turn, { sequence, calls }: ProgressReport): Turn {
  if (hasEnded(turn.status) || sequence <= (turn.reported ?? -1)) return turn;
  const updated = mapCalls(turn, (call) => {
    if (call.runsOn !== "page" || call.state === "finished") return call;
    // A call that is left out may have started, whatever was promised of it before.
    const progress = calls[call.id] ?? (call.progress && { ...call.progress, state: "running" });
    if (!progress) return call;
    return { ...call, progress: { ...progress, script: progress.script ?? call.progress?.script } };
  });
  return { ...updated, reported: sequence };
}

/**
 * An approved call waits for a new answer: it would now be asked about in other words, or the tool
 * has a question or `problems` about the edit. The turn waits at once, so that later calls don't
 * overtake this one.
 */
export function askAgain(turn: Turn, id: string, proposal: Proposal): Turn {
  const call = openCalls(turn).find((open) => open.id === id);
  const last = call && approvalOf(call);
  if (turn.status !== "RUNNING" || call?.state !== "pending" || !last) return turn;
  const { review, changed, problems } = proposal;
  const changes = (last.changes ?? 0) + (changed ? 1 : 0);
  if (changes >= MOST_ROUNDS) return finishServerCall(turn, id, UNSTABLE_APPROVAL);
  const ask: ApprovalAsk = {
    kind: "approval",
    ...review,
    round: last.round + 1,
    parameters: last.parameters,
    edited: isSameJson(proposal.arguments, call.arguments) ? undefined : proposal.arguments,
    changed,
    changes,
    problems,
    refusedEdits: problems ? (last.refusedEdits ?? 0) + 1 : last.refusedEdits,
  };
  const asked: Call = { ...call, state: "waiting", ask };
  return { ...mapCalls(turn, (other) => (other === call ? asked : other)), status: "WAITING" };
}

export function startServerCall(turn: Turn, id: string): Turn {
  return mapCalls(turn, (call) =>
    call.id === id && call.runsOn === "server" && call.state === "pending"
      ? { ...call, state: "running" }
      : call,
  );
}

export function finishServerCall(turn: Turn, id: string, outcome: Outcome): Turn {
  const next = mapCalls(turn, (call) =>
    call.id === id && call.state !== "finished" ? finished(call, outcome) : call,
  );
  return next === turn ? turn : waitIfDue(next);
}

/** For a turn that is being stopped: the calls that a sealed journal lacks can never start. */
export function closeUnclaimedCalls(turn: Turn, { journal, started }: SealedJournal): Turn {
  return mapCalls(turn, (call) => {
    const isOpen = call.runsOn === "page" && call.state !== "finished";
    const hasBegun = started.includes(call.id) || call.progress?.script !== undefined;
    return isOpen && call.journal === journal && !hasBegun ? finished(call, notStarted()) : call;
  });
}

/** Gives each call that is open when its turn ends the truest result that is known. */
export function closeOpenCalls(turn: Turn, error?: ErrorBody): Turn {
  return mapCalls(turn, (call) => {
    if (call.state === "finished") return call;
    if (call.runsOn === "page") return finished(call, pageCallEnding(call, turn));
    if (call.ask?.kind === "question") return finished(call, NOT_ANSWERED);
    if (error && call.state === "pending") return finished(call, preventedBy(error));
    return finished(call, call.state === "running" ? interrupted() : notStarted());
  });
}

/** For a call that was due to run. Told `stopped`, a model would think that the user had cancelled. */
function preventedBy({ code }: ErrorBody): Outcome {
  return cancelled(
    "not_run",
    `Not run: the turn failed (${code}) before this call could start. The user didn't cancel it.`,
  );
}

function pageCallEnding({ progress }: Call, turn: Turn): Outcome {
  // A page gets its calls only once the turn waits.
  if (!progress) return turn.status === "WAITING" ? interrupted() : notStarted();
  const { state, script } = progress;
  if (!script) return state === "running" ? interrupted() : notStarted();
  if (state === "running") {
    const note = "This is the script's last report. It may have made more calls after it.";
    return { ...interrupted(), note, script };
  }
  const error = "The turn was stopped while the script waited. It made no calls but those listed.";
  return { ...cancelled("stopped", error), started: true, script };
}
