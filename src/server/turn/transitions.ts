// A turn's state machine. Each transition is pure, and returns the very turn that it was given
// when it doesn't apply, which is what makes a repeated or late request harmless.
import { isDeepStrictEqual } from "node:util";
import type { ErrorBody } from "../../protocol/errors.js";
import { interrupted, notStarted, type Outcome } from "../../protocol/outcome.js";
import { hasEnded, type Warning } from "../../protocol/wire.js";
import type { Usage } from "../models/model.js";
import {
  type Call,
  isReady,
  openCalls,
  type Page,
  type Step,
  type Turn,
  waitsForPage,
} from "./turn.js";

export type Transition = (turn: Turn) => Turn;

function mapCalls(turn: Turn, map: (call: Call) => Call): Turn {
  const step = turn.steps.at(-1);
  const calls = step?.calls.map(map) ?? [];
  if (!step || calls.every((call, index) => call === step.calls[index])) return turn;
  return { ...turn, steps: turn.steps.with(-1, { ...step, calls }) };
}

function finished({ code, approval, ...call }: Call, outcome: Outcome): Call {
  return { ...call, state: "finished", outcome };
}

/** A running turn starts to wait once all that is left of its step is up to the page. */
function waitIfDue(turn: Turn): Turn {
  const open = openCalls(turn);
  return open.length > 0 && open.every(waitsForPage) ? { ...turn, status: "WAITING" } : turn;
}

/** The page's results and approvals. The first result wins, and a server tool can only be declined. */
export function answer(
  turn: Turn,
  results: ReadonlyMap<string, Outcome>,
  approved: readonly string[],
): Turn {
  return mapCalls(turn, (call) => {
    if (!waitsForPage(call)) return call;
    const outcome = results.get(call.id);
    if (outcome && (call.runsOn === "page" || outcome.status === "cancelled"))
      return finished(call, outcome);
    return call.runsOn === "server" && approved.includes(call.id)
      ? { ...call, state: "pending" }
      : call;
  });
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

/** What the next model request adds or leaves out, stored first so that later requests agree with it. */
export function prepareStep(turn: Turn, next: Pick<Turn, "told" | "window">, note?: string): Turn {
  if (isDeepStrictEqual([turn.told, turn.window], [next.told, next.window])) return turn;
  const last = turn.steps.at(-1);
  const steps =
    last && note
      ? turn.steps.with(-1, { ...last, note: [last.note, note].join("\n").trim() })
      : turn.steps;
  return { ...turn, ...next, steps };
}

/** Discards the text of a try that failed. */
export function retryStep(turn: Turn, attempt: number): Turn {
  return turn.attempt === attempt ? { ...turn, attempt: attempt + 1 } : turn;
}

export function recordStep(
  turn: Turn,
  index: number,
  step: Step,
  usage: Usage,
  warnings: Warning[] = [],
): Turn {
  if (turn.status !== "RUNNING" || turn.steps.length !== index) return turn;
  const { journal } = turn.page;
  const calls = step.calls.map((call) => (call.runsOn === "page" ? { ...call, journal } : call));
  const next: Turn = {
    ...turn,
    attempt: turn.attempt + 1,
    takeovers: 0,
    steps: [...turn.steps, { ...step, calls }],
    warnings: [...turn.warnings, ...warnings],
    usage: {
      inputTokens: turn.usage.inputTokens + usage.inputTokens,
      cachedInputTokens: turn.usage.cachedInputTokens + (usage.cachedInputTokens ?? 0),
      outputTokens: turn.usage.outputTokens + usage.outputTokens,
    },
  };
  return calls.length > 0 ? waitIfDue(next) : end(next, "DONE");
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

/** The one way to an ending. Every open call gets a result, and unfinished text is kept. */
export function end(
  turn: Turn,
  status: "DONE" | "CANCELED" | "ERROR",
  { draft = "", error }: { draft?: string; error?: ErrorBody } = {},
): Turn {
  if (hasEnded(turn.status)) return turn;
  const mayHaveRun = (call: Call): boolean => call.state === "running" || call.runsOn === "page";
  const { steps, user, ...closed } = mapCalls(turn, (call) =>
    call.state === "finished"
      ? call
      : finished(call, mayHaveRun(call) ? interrupted() : notStarted()),
  );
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
