// The transitions of the calls in a turn's last step. They follow the rules in `transitions.ts`.
import { isObject, type Json } from "../../base/json.js";
import type { Review } from "../../functions/run-call.js";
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
import { type Call, openCalls, type Turn, waitsForPage } from "./turn.js";

/** A question that is different every time, such as one with a clock in it, must not go on for ever. */
const MOST_ROUNDS = 5;

const APPROVED = { approved: true };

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

export function finished({ code, progress, ...call }: Call, outcome: Outcome): Call {
  return { ...call, state: "finished", outcome };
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
    if (outcome?.status === "cancelled") return finished(call, { ...outcome, started: undefined });

    const given = answers?.get(call.id);
    if (given) return given.round === call.ask?.round ? answered(call, given.value) : call;
    if (!approved?.includes(call.id)) return call;
    // A page that knows no rounds would send this same list again for as long as the call waits.
    return call.ask?.round === 0 ? answered(call, APPROVED) : finished(call, OUTDATED_APPROVAL);
  });
}

/** What an answer does to a waiting call. One that doesn't fit what was asked leaves it waiting. */
function answered(call: Call, value: Json): Call {
  if (call.ask?.kind !== "approval" || !isObject(value) || value.approved !== true) return call;
  return { ...call, state: "pending", ask: { ...call.ask, answer: APPROVED } };
}

/** Keeps how far the page is with its calls, for `closeOpenCalls` and for other tabs. */
export function reportProgress(turn: Turn, { sequence, calls }: ProgressReport): Turn {
  if (hasEnded(turn.status) || sequence <= (turn.reported ?? -1)) return turn;
  const updated = mapCalls(turn, (call) => {
    if (call.runsOn !== "page" || call.state === "finished") return call;
    // A call that is left out may have started, whatever was promised of it before.
    const progress = calls[call.id] ?? (call.progress && { state: "running" });
    if (!progress) return call;
    return { ...call, progress: { ...progress, script: progress.script ?? call.progress?.script } };
  });
  return { ...updated, reported: sequence };
}

/**
 * An approved call would now be asked about in other words, so it waits for a new answer. The
 * turn waits at once: approved calls that come after this one must not overtake it.
 */
export function askAgain(turn: Turn, id: string, review: Review): Turn {
  const call = openCalls(turn).find((open) => open.id === id);
  if (turn.status !== "RUNNING" || call?.state !== "pending" || !call.ask) return turn;
  const round = call.ask.round + 1;
  if (round >= MOST_ROUNDS) return finishServerCall(turn, id, UNSTABLE_APPROVAL);
  const asked: Call = { ...call, state: "waiting", ask: { kind: "approval", ...review, round } };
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
export function closeOpenCalls(turn: Turn): Turn {
  return mapCalls(turn, (call) => {
    if (call.state === "finished") return call;
    if (call.runsOn === "page") return finished(call, pageCallEnding(call, turn));
    return finished(call, call.state === "running" ? interrupted() : notStarted());
  });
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
