// A turn as schema 1 stored it, and its conversion.
import type { Outcome } from "../../protocol/outcome.js";
import type { WireCall } from "../../protocol/wire.js";
import type { Call, Step, Turn } from "../turn/turn.js";
import { toCount } from "./turn-row.js";
import { upgradeContext } from "./upgrade-context.js";

type Schema1Call = Omit<WireCall, "undo">;

export interface Schema1Turn extends Omit<Turn, "message" | "preface" | "steps"> {
  text: string;
  preface: string;
  told: { catalog: string };
  steps: (Omit<Step, "calls" | "update"> & { calls: Schema1Call[]; note?: string })[];
}

export function upgradeTurn({ text, steps, usage, ...turn }: Schema1Turn): Turn {
  return upgradeContext({
    ...turn,
    ...upgradeFeedback(turn),
    message: [{ type: "text" as const, text }],
    steps: steps.map((step) => ({ ...step, calls: step.calls.map(upgradeCall) })),
    usage: {
      inputTokens: toCount(usage.inputTokens),
      cachedInputTokens: toCount(usage.cachedInputTokens),
      outputTokens: toCount(usage.outputTokens),
    },
    // An answer ended with its last step. The time of any other ending wasn't kept.
    endedAt: turn.status === "DONE" ? steps.at(-1)?.at : undefined,
  });
}

/** Feedback came only from AGO's widget, and was kept in that protocol's own words. */
function upgradeFeedback({ extra }: Pick<Turn, "extra">): Pick<Turn, "extra" | "feedback"> {
  if (!extra?.feedback) return {};
  const { feedback, ...rest } = extra;
  const { rating, ...details } = feedback as { rating: string };
  return { extra: rest, feedback: { rating: rating === "positive" ? "up" : "down", ...details } };
}

/** A held call that no longer awaited its approval had been given it. */
function upgradeCall({ approval, state, ...call }: Schema1Call): Call {
  const isWaiting = state === "awaiting-approval";
  return {
    ...call,
    outcome: call.outcome && upgradeOutcome(call.outcome),
    state: isWaiting ? "waiting" : state,
    ask: approval && {
      ...approval,
      kind: "approval",
      round: 0,
      answer: isWaiting ? undefined : { approved: true },
    },
  };
}

/** Schema 1 said only in words that a call had been cut short, and may have taken effect. */
function upgradeOutcome(outcome: Outcome): Outcome {
  const { code, error = "" } = outcome;
  const wasStopped = code === "stopped" && error.includes("stopped while it ran");
  return wasStopped || code === "timeout" ? { ...outcome, started: true } : outcome;
}
