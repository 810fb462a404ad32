import { countAllCalls, countOmittedCalls } from "../../functions/script-report.js";
import type { CallStatus, CallView } from "../../protocol/call-view.js";
import type { Outcome, ScriptReport } from "../../protocol/outcome.js";
import type { CallProgress, WireCall } from "../../protocol/wire.js";
import type { Message, MessagePart } from "../snapshot.js";
import { errorOf } from "./failure.js";
import { contentOf, type LocalCall, statusOf, type TurnRecord } from "./turn-record.js";

// What hasn't changed keeps its identity, so that a UI draws only the rest again.
const messagesByTurn = new WeakMap<TurnRecord, Message[]>();
const partsByCall = new WeakMap<WireCall, { source: unknown; part: MessagePart }>();

/** The user's message and, unless the turn is queued, the answer. */
export function toMessages(turn: TurnRecord): Message[] {
  const messages = messagesByTurn.get(turn) ?? [
    toUserMessage(turn),
    ...(statusOf(turn) === "QUEUED" ? [] : [toAnswer(turn)]),
  ];
  messagesByTurn.set(turn, messages);
  return messages;
}

function toUserMessage(turn: TurnRecord): Message {
  return {
    id: `${turn.turnId}-user`,
    conversationId: turn.conversationId,
    createdAt: turn.server?.createdAt ?? turn.createdAt,
    role: "user",
    content: turn.text,
    status: statusOf(turn) === "QUEUED" ? "QUEUED" : "DONE",
    parts: textParts(turn.text),
    ...(turn.unsent && { unsent: true }),
  };
}

export function toAnswer(turn: TurnRecord): Message {
  const { server } = turn;
  const status = statusOf(turn);
  const failure = turn.failure ?? server?.error;
  const parts = (server?.steps ?? []).flatMap((step) => [
    ...textParts(step.text),
    ...step.calls.map((call) => toCallPart(turn, call)),
  ]);
  return {
    id: turn.turnId,
    conversationId: turn.conversationId,
    createdAt: server?.createdAt ?? turn.createdAt,
    role: "assistant",
    content: contentOf(turn),
    status:
      status === "DONE" || status === "CANCELED" || status === "ERROR" ? status : "IN_PROGRESS",
    parts: [...parts, ...textParts(turn.draft)],
    ...(server?.warnings.some(({ code }) => code === "answer_cut") && { truncated: true }),
    ...(status === "ERROR" && failure && { error: errorOf(failure) }),
  };
}

function textParts(text: string): MessagePart[] {
  return text ? [{ type: "text", text }] : [];
}

function toCallPart(turn: TurnRecord, call: WireCall): MessagePart {
  const local = turn.calls[call.id];
  const outcome = outcomeToShow(call.outcome, local?.outcome ?? turn.results[call.id]);
  const isHere = turn.role === "acting";
  const source = outcome ?? (isHere ? local : "elsewhere");
  const known = partsByCall.get(call);
  if (known && known.source === source) return known.part;

  const view: CallView = {
    invocationId: call.id,
    functionName: call.name,
    arguments: call.arguments,
    status: call.state === "running" ? "running" : "pending",
    ...(local?.progress !== undefined && { progress: local.progress }),
  };
  if (outcome) Object.assign(view, outcomeView(call.id, outcome));
  else if (!isHere) Object.assign(view, viewFromElsewhere(call));
  else if (local && call.state !== "running") Object.assign(view, localView(local));

  const part: MessagePart = { type: "call", call: view };
  partsByCall.set(call, { source, part });
  return part;
}

/** The server's is what the model and every other tab get. Where the two agree, this page's is uncut. */
function outcomeToShow(stored: Outcome | undefined, own: Outcome | undefined): Outcome | undefined {
  if (!stored || !own) return stored ?? own;
  return stored.status === "success" && own.status === "success" ? own : stored;
}

function outcomeView(id: string, { script, note, ...outcome }: Outcome): Partial<CallView> {
  return script ? { ...outcome, logs: script.logs, ...reportView(id, script) } : outcome;
}

function reportView(
  id: string,
  report: ScriptReport,
): Pick<CallView, "calls" | "omitted" | "omittedCalls"> {
  const calls = report.calls.map((call, index) => ({ ...call, invocationId: `${id}.${index}` }));
  return { calls, ...omittedView(countOmittedCalls(report)) };
}

function omittedView(
  omitted: NonNullable<CallView["omitted"]>,
): Pick<CallView, "omitted" | "omittedCalls"> {
  return { omitted, omittedCalls: omitted.reduce((sum, { count }) => sum + count, 0) };
}

function localView({ phase, script }: LocalCall): Partial<CallView> {
  const status = phase === "awaiting-approval" || phase === "running" ? phase : "pending";
  if (!script) return { status };
  return { status, calls: script.recent, ...omittedView(countAllCalls(script.earlier)) };
}

const REPORTED: Record<CallProgress["state"], CallStatus> = {
  queued: "pending",
  "awaiting-approval": "awaiting-approval",
  running: "running",
};

/** An unfinished call, as the tab that has it last reported it. */
function viewFromElsewhere({ id, state, approval, progress }: WireCall): Partial<CallView> {
  if (state === "awaiting-approval" && approval?.required) return { status: state };
  if (!progress) return {};
  const status = REPORTED[progress.state];
  if (!progress.script) return { status };

  // The report words the script's open calls as they would stand if it ended now.
  const { calls = [], ...omitted } = reportView(id, progress.script);
  const reopen = ({ code, ...call }: CallView): CallView => {
    if (call.status === "unknown" && !code) return { ...call, status: "running" };
    return code === "stopped" ? { ...call, status: "pending" } : { ...call, code };
  };
  return { status, calls: calls.map(reopen), ...omitted };
}
