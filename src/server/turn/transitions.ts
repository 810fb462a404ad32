// A turn's state machine. Each transition is pure, and returns the very turn that it was given
// when it doesn't apply, which is what makes a repeated or late request harmless. Those of a
// step's calls are in `call-transitions.ts`.

import { isDeepStrictEqual } from "node:util";
import type { ErrorBody } from "../../protocol/errors.js";
import { hasEnded, type SealedJournal, type Warning } from "../../protocol/wire.js";
import { closeOpenCalls, closeUnclaimedCalls, waitIfDue } from "./call-transitions.js";
import { endRegeneration, forestallRegeneration, isRegenerating } from "./regeneration.js";
import {
  type HistoryWindow,
  isReady,
  type Page,
  type PageUpdate,
  type Step,
  type Turn,
  type User,
  wasRefused,
} from "./turn.js";
import { type Spending, spend } from "./usage.js";

export type Transition = (turn: Turn) => Turn;

/** A role may be taken away while a turn waits, so its tools get the user of the latest request. */
export function updateUser(turn: Turn, user: User | undefined): Turn {
  // Compared as JSON, since that is what the stored user has been through.
  const isSame = JSON.stringify(turn.user) === JSON.stringify(user);
  return hasEnded(turn.status) || isSame ? turn : { ...turn, user };
}

export function updatePage(turn: Turn, page: Page): Turn {
  return hasEnded(turn.status) || isDeepStrictEqual(turn.page, page) ? turn : { ...turn, page };
}

export function resume(turn: Turn): Turn {
  return isReady(turn) ? { ...turn, status: "RUNNING", lease: turn.lease + 1 } : turn;
}

/** Gives a running turn to another server, and discards its unfinished text. */
export function takeOver(turn: Turn): Turn {
  const { lease, attempt, takeovers } = turn;
  if (turn.status !== "RUNNING") return turn;
  return { ...turn, lease: lease + 1, attempt: attempt + 1, takeovers: takeovers + 1 };
}

/** Stores how the page changed during the last step, so that later requests agree with the next. */
export function notePageUpdate(turn: Turn, update: PageUpdate | undefined): Turn {
  const last = turn.steps.at(-1);
  if (!last || isDeepStrictEqual(last.update, update)) return turn;
  return { ...turn, steps: turn.steps.with(-1, { ...last, update }) };
}

/** Stores a shorter history, with the tokens that its summary took. */
export function narrowWindow(turn: Turn, window: HistoryWindow, usages: Spending[]): Turn {
  // Withholding the newest files changes nothing that the model has seen, and so keeps the epoch.
  const withholdsMore =
    window.epoch === turn.window.epoch && !isDeepStrictEqual(window.withheld, turn.window.withheld);
  if (window.epoch <= turn.window.epoch && !withholdsMore) return turn;
  return usages.reduce<Turn>(spend, { ...turn, window });
}

/** Discards the text of a try that failed. */
export function retryStep(turn: Turn, attempt: number): Turn {
  return turn.attempt === attempt ? { ...turn, attempt: attempt + 1 } : turn;
}

/** Discards a whole reply that can't be used. Its tokens were spent all the same. */
export function discardStep(turn: Turn, attempt: number, usage: Spending): Turn {
  const retried = retryStep(turn, attempt);
  return retried === turn ? turn : spend(retried, usage);
}

export function recordStep(
  turn: Turn,
  index: number,
  step: Step,
  usage: Spending,
  warnings: Warning[] = [],
): Turn {
  if (turn.status !== "RUNNING" || turn.steps.length !== index) return turn;
  const { journal } = turn.page;
  const calls = step.calls.map((call) => (call.runsOn === "page" ? { ...call, journal } : call));
  const next: Turn = {
    ...spend(turn, usage),
    attempt: turn.attempt + 1,
    takeovers: 0,
    steps: [...turn.steps, { ...step, calls }],
    warnings: [...turn.warnings, ...warnings],
  };
  return calls.length > 0 ? waitIfDue(next) : end(next, "DONE");
}

/** The one way to an ending. Every open call gets a result, and unfinished text is kept. */
export function end(
  turn: Turn,
  status: "DONE" | "CANCELED" | "ERROR",
  { draft = "", error }: { draft?: string; error?: ErrorBody } = {},
): Turn {
  if (hasEnded(turn.status)) return turn;
  if (isRegenerating(turn)) return endRegeneration(turn, status === "DONE", error);
  const { steps, user, instructions, ...closed } = closeOpenCalls(turn, error);
  const unfinished: Step = {
    parts: [{ type: "text", text: draft }],
    calls: [],
    prefix: "",
    at: steps.at(-1)?.at ?? turn.createdAt,
  };
  return {
    ...closed,
    status,
    steps: draft ? [...steps, unfinished] : steps,
    page: { ...turn.page, context: {} },
    ...(error && { error }),
  };
}

/** What may come with a page's stop. */
export interface Stop {
  /** The page can't go on, so the turn ends as `ERROR`. */
  failure?: ErrorBody;
  sealed?: SealedJournal;
  /** The revision named by a retry that this stop may have overtaken. */
  retry?: number;
  /** The same for a request to write the answer again. */
  regenerate?: number;
}

export function stop(turn: Turn, { failure, sealed, retry, regenerate }: Stop, draft = ""): Turn {
  // A copy is stored under a new revision, which the late retry then doesn't name.
  if (retry !== undefined && isRetryable(turn, retry)) return { ...turn };
  if (regenerate !== undefined && hasEnded(turn.status))
    return forestallRegeneration(turn, regenerate);
  const settled = sealed ? closeUnclaimedCalls(turn, sealed) : turn;
  return end(settled, failure ? "ERROR" : "CANCELED", { draft, error: failure });
}

/** Whether the turn stands at the failure that a page saw at `revision`. */
export function isRetryable(turn: Turn, revision: number): boolean {
  return turn.status === "ERROR" && turn.revision === revision;
}

/** The model's last whole steps. A failed turn's step without calls is the text that `end` kept. */
export function stepsToKeep(turn: Turn): Step[] {
  return turn.steps.filter(({ calls }) => calls.length > 0);
}

/**
 * A failed turn goes on from its last whole step. `fresh` is what the request brings, in place of
 * what `end` dropped.
 */
export function retry(turn: Turn, revision: number, fresh: Partial<Turn>): Turn {
  if (!isRetryable(turn, revision)) return turn;
  const { error, isRunOpen, ...failed } = turn;
  const steps = stepsToKeep(turn);
  const last = steps.at(-1);
  return {
    ...failed,
    ...fresh,
    status: "RUNNING",
    lease: turn.lease + 1,
    attempt: turn.attempt + 1,
    takeovers: 0,
    steps: last && wasRefused(turn) ? steps.with(-1, afterRefusal(last, turn)) : steps,
    stepsBeforeRetry: steps.length,
    ...(isRunOpen && { resumedAt: [...(turn.resumedAt ?? []), steps.length] }),
  };
}

/**
 * A refusal may have had nothing to do with the step's results, and a model that lacks them may
 * repeat the calls. So they are sent once more, unless they are known not to fit.
 */
function afterRefusal(step: Step, { error }: Turn): Step {
  const isHopeless = step.wasResent || error?.code === "context_overflow";
  return isHopeless ? { ...step, refused: true } : { ...step, wasResent: true };
}
