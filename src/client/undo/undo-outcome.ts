import { effectOf } from "../../protocol/effect.js";
import type { UndoOutcome, UndoView } from "../../protocol/undo.js";
import type { UndoReply, WireCall } from "../../protocol/wire.js";

export const NO_SUCH_CALL: UndoOutcome = {
  status: "error",
  code: "call_not_found",
  error:
    "No conversation of this user has a call with this id. A script's calls are undone together, by the script's id.",
};

export function callIn({ turn }: UndoReply, callId: string): WireCall | undefined {
  return turn.steps.flatMap(({ calls }) => calls).find(({ id }) => id === callId);
}

export function viewIn(reply: UndoReply, callId: string): UndoView | undefined {
  return reply.turn.undos?.[callId] ?? callIn(reply, callId)?.undo;
}

/** Only an undo that leaves nothing of the call standing is a success. */
export function outcomeOf(reply: UndoReply, callId: string): UndoOutcome {
  const call = callIn(reply, callId);
  const undo = viewIn(reply, callId);
  if (!call) return NO_SUCH_CALL;
  if (!undo) return { status: "error", code: "not_undoable", error: whyNotUndoable(call) };
  if (reply.refusal && undo.remaining > 0) return { ...reply.refusal, undo };
  if (undo.status === "undone") return { status: "success", undo };

  const error = (call.outcome?.script ? undefined : undo.problems[0]?.error) ?? describe(undo);
  if (undo.status === "unknown") return { status: "unknown", code: "interrupted", error, undo };
  const code = undo.status === "partly-undone" ? "partly_undone" : "undo_failed";
  return { status: "error", code, error, undo };
}

function whyNotUndoable({ outcome }: WireCall): string {
  if (!outcome) return "The call hasn't finished, or the server doesn't have its result yet.";
  if (outcome.script) return "None of the script's calls that succeeded has an undo.";
  if (outcome.status === "success") return "The call's function had no undo when it ran.";
  return {
    done: "The call's result couldn't be kept, and an undo never runs without it.",
    "possibly-done": "The call only possibly happened, so there is no result to undo it with.",
    "not-done": "The call didn't happen, so there is nothing to undo.",
  }[effectOf(outcome)];
}

function describe(undo: UndoView): string {
  const named = (counts: Record<string, number>, words: string): [number, string][] =>
    Object.entries(counts).map(([name, count]) => [count, `× ${name} ${words}`]);
  const counts: [number, string][] = [
    [undo.failed, "failed"],
    [undo.unknown, "possibly undone"],
    [undo.missing, "no longer kept"],
    [undo.remaining, "not reached"],
    ...named(undo.withoutUndo, "without an undo"),
    ...named(undo.possiblyDone, "only possibly done"),
  ];
  const rest = counts.filter(([count]) => count > 0).map((entry) => entry.join(" "));
  return `${[`${undo.undone} undone`, ...rest].join(", ")}.`;
}
