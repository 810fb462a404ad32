import type { WireTurn } from "../../../protocol/wire.js";
import { stepText, type Turn } from "../../turn/turn.js";

/** What a page may see of a turn, from step `from` on. Prompts, reasoning and signatures stay here. */
export function toWire(turn: Turn, from: number, resultBytes: number): WireTurn {
  const { id, conversationId, position, revision, attempt, status, text, warnings, error } = turn;
  return {
    id,
    conversationId,
    position,
    revision,
    attempt,
    status,
    createdAt: new Date(turn.createdAt).toISOString(),
    text,
    from: Math.min(from, turn.steps.length),
    steps: turn.steps.slice(from).map((step) => ({ text: stepText(step), calls: step.calls })),
    warnings,
    error,
    reported: turn.reported,
    resultBytes,
  };
}
