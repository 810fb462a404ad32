import type { WireCall, WireTurn } from "../../../protocol/wire.js";
import { unseenFiles } from "../../context/plan-files.js";
import { toFilePart } from "../../files/file-store.js";
import { standingNow, undoableCalls } from "../../turn/replaced-calls.js";
import {
  type Call,
  messageFiles,
  messageText,
  stepReasoning,
  stepText,
  type Turn,
} from "../../turn/turn.js";
import { begunUndos, undoOf } from "../../turn/undo-state.js";

export interface WireOptions {
  resultBytes: number;
  showReasoning: boolean;
}

/** What a page may see of a turn, from step `from` on. Prompts and signatures stay here. */
export function toWire(
  turn: Turn,
  from: number,
  { resultBytes, showReasoning }: WireOptions,
): WireTurn {
  const { id, conversationId, position, revision, attempt, status, warnings, error } = turn;
  const { follows, regeneration } = turn;
  // While the answer is written again, the feedback is about the one that has been set aside.
  const feedback = regeneration?.previous ? undefined : turn.feedback;
  const files = messageFiles(turn).map(toFilePart);
  const unseen = unseenFiles(turn).map(({ file }) => file.id);
  return {
    id,
    conversationId,
    position,
    revision,
    attempt,
    status,
    createdAt: new Date(turn.createdAt).toISOString(),
    text: messageText(turn),
    files: files.length > 0 ? files : undefined,
    unseenFiles: unseen.length > 0 ? unseen : undefined,
    from: Math.min(from, turn.steps.length),
    steps: turn.steps.slice(from).map((step) => ({
      reasoning: (showReasoning && stepReasoning(step)) || undefined,
      text: stepText(step),
      sources: step.sources,
      calls: step.calls.map(toWireCall),
    })),
    warnings,
    error,
    reported: turn.reported,
    resultBytes,
    undos: begunUndos(turn),
    follows,
    standing: standingNow(turn),
    undoableCalls: undoableCalls(turn),
    regeneration: regeneration && { revision: regeneration.revision, error: regeneration.error },
    feedback: feedback && { rating: feedback.rating, comment: feedback.comment },
  };
}

function toWireCall(stored: Call): WireCall {
  const { ask, state, undo, undoInput, agentCallId, startedAt, durationMs, wasAsked, ...rest } =
    stored;
  const call = { ...rest, undo: undo ? undefined : undoOf(stored) };
  const shown: WireCall = { ...call, state: state === "waiting" ? "awaiting-approval" : state };
  if (ask?.kind === "question") return { ...shown, question: ask.body };
  if (!ask || state === "finished") return shown;
  const { required, question, description, round, parameters, problems, edited, changed, answer } =
    ask;
  const approval = {
    required,
    question,
    description,
    round,
    parameters,
    problems,
    edited,
    changed,
  };
  return { ...shown, approval: { ...approval, arguments: answer?.arguments } };
}
