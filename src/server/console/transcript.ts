import type { Message } from "../../client/snapshot.js";
import type { CallDetails, Transcript, TranscriptTurn } from "../../protocol/console.js";
import type { ErrorBody } from "../../protocol/errors.js";
import type { WireOptions } from "../http/native/to-wire.js";
import type { ConversationRecord, Records, TurnOutline } from "../turn/records.js";
import { approvalOf, type Call, type Step, type Turn } from "../turn/turn.js";
import { tokensByModel } from "../turn/usage.js";
import { timesOf } from "../turn/user-waits.js";
import { turnMessages } from "../turn-messages.js";
import { type Prices, withCost } from "./cost.js";
import { badParameter } from "./parameters.js";

/** A page ends with the turn that reaches either. */
const PAGE_TURNS = 50;
const PAGE_BYTES = 2 ** 21;

/** An `Error` loses its message in JSON. */
type PlainMessage = Omit<Message, "error"> & { error?: ErrorBody };

export interface TranscriptOptions extends WireOptions {
  prices?: Prices;
}

/** `cursor` is the id of the page's first turn. */
export async function readTranscript(
  records: Records,
  conversation: ConversationRecord,
  cursor: string | undefined,
  options: TranscriptOptions,
): Promise<Transcript<PlainMessage>> {
  const outlines = await records.outlineTurns(conversation.id);
  const start = cursor === undefined ? 0 : outlines.findIndex(({ id }) => id === cursor);
  if (start < 0) throw badParameter("cursor must be the next of an earlier page.");

  const turns: TranscriptTurn<PlainMessage>[] = [];
  let bytes = 0;
  for (const outline of outlines.slice(start)) {
    if (turns.length >= PAGE_TURNS || bytes >= PAGE_BYTES)
      return { conversation, turns, next: outline.id };
    const turn = await records.readTurn(outline.id);
    if (turn) turns.push(toTranscriptTurn(turn, outline, options));
    bytes += outline.bytes;
  }
  return { conversation, turns };
}

export function toTranscriptTurn(
  turn: Turn,
  { replacedBy }: TurnOutline,
  options: TranscriptOptions,
): TranscriptTurn<PlainMessage> {
  const { id, position, status, error, warnings, usage, steps, ratedAnswers = [] } = turn;
  const [question, answer] = turnMessages(turn, options);
  const calls = steps.flatMap((step) => step.calls.map((call) => [call.id, toDetails(call, step)]));
  const described: TranscriptTurn<PlainMessage> = {
    id,
    position,
    replacedBy,
    status,
    error,
    warnings,
    messages: [question, { ...answer, error }],
    calls: Object.fromEntries(calls),
    context: contextOf(turn),
    ratedAnswers,
    ...timesOf(turn),
    usage,
    models: tokensByModel(turn),
  };
  return withCost(described, options.prices);
}

function contextOf({ preface, window, steps }: Turn): TranscriptTurn<unknown>["context"] {
  return {
    now: preface.now,
    entries: preface.context,
    matches: preface.matches,
    passages: preface.passages ?? [],
    summary: window.summary?.text,
    updates: steps.flatMap(({ update, calls }) => {
      const last = calls.at(-1);
      if (!update || !last) return [];
      return { afterCall: last.id, entries: update.context, functions: update.functions };
    }),
  };
}

function toDetails(call: Call, step: Step): CallDetails {
  return {
    runsOn: call.runsOn,
    calledAt: step.at ? new Date(step.at).toISOString() : undefined,
    durationMs: call.durationMs,
    approval: approvalState(call),
    approvalQuestion: approvalOf(call)?.question,
    modelOutput: call.outcome?.modelOutput,
  };
}

function approvalState(call: Call): CallDetails["approval"] {
  const { outcome, progress, wasAsked } = call;
  const ask = approvalOf(call);
  // A question can be declined too, but it is no approval.
  if (call.ask && !ask) return undefined;
  // A script stands for its own calls.
  const inScript = (outcome ?? progress)?.script?.calls ?? [];
  if ([outcome, ...inScript].some((each) => each?.code === "declined")) return "declined";
  if (inScript.some(({ proposed }) => proposed !== undefined)) return "edited";
  if ((outcome?.arguments ?? progress?.arguments ?? ask?.answer?.arguments) !== undefined)
    return "edited";
  // A server tool that doesn't require approval is held only for the page's policy, which may ask nobody.
  if (!wasAsked && !ask?.required) return undefined;
  if (ask?.answer) return "approved";
  if (!outcome) return progress?.state === "running" ? "approved" : "waiting";
  const hasRun = outcome.status === "success" || outcome.status === "unknown" || outcome.started;
  return hasRun ? "approved" : "unanswered";
}
