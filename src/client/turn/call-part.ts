import type { Json } from "../../base/json.js";
import type { CallStatus, CallView } from "../../functions/call-view.js";
import { countOmittedCalls } from "../../functions/omitted-calls.js";
import type { Outcome, ScriptReport } from "../../protocol/outcome.js";
import type { CallProgress, WireAnswer, WireCall } from "../../protocol/wire.js";
import type { Parts } from "../services.js";
import type { MessagePart } from "../snapshot.js";
import type { LocalCall, TurnRecord } from "./turn-record.js";

// A call that hasn't changed keeps its identity, so that a UI draws only the others again.
const partsByCall = new WeakMap<WireCall, { source: unknown; undo: unknown; part: MessagePart }>();

/**
 * A call as a message shows it: the server's word, and over that what happens to it in this page.
 * Only a script that runs in this page needs `parts`.
 */
export function toCallPart(turn: TurnRecord, call: WireCall, parts?: Parts): MessagePart {
  const local = turn.calls[call.id];
  const outcome = outcomeToShow(call.outcome, local?.outcome ?? turn.results[call.id]);
  const isHere = turn.role === "acting";
  const source = outcome ?? turn.answers[call.id] ?? (isHere ? local : "elsewhere");
  const undo = turn.server?.undos?.[call.id] ?? call.undo;
  const known = partsByCall.get(call);
  if (known && known.source === source && known.undo === undo) return known.part;

  const view: CallView = {
    invocationId: call.id,
    functionName: call.name,
    arguments: call.arguments,
    status: call.state === "running" ? "running" : "pending",
    ...(call.question && { question: call.question.question }),
    ...(local?.progress !== undefined && { progress: local.progress }),
    ...(undo && { undo }),
  };
  if (outcome) Object.assign(view, outcomeView(call.id, outcome));
  else if (call.question) Object.assign(view, questionView(turn.answers[call.id]));
  else if (!isHere) Object.assign(view, viewFromElsewhere(call));
  else if (local && call.state !== "running") Object.assign(view, localView(local, parts));
  const edit = outcome ? outcome.arguments : editSoFar(call, isHere ? local : undefined);
  if (edit !== undefined) Object.assign(view, { arguments: edit, proposed: call.arguments });

  const part: MessagePart = { type: "call", call: view };
  partsByCall.set(call, { source, undo, part });
  return part;
}

/** The server's is what the model and every other tab get. Where the two agree, this page's is uncut. */
function outcomeToShow(stored: Outcome | undefined, own: Outcome | undefined): Outcome | undefined {
  if (!stored || !own) return stored ?? own;
  return stored.status === "success" && own.status === "success" ? own : stored;
}

function outcomeView(
  id: string,
  { script, note, modelOutput, undoKey, ...outcome }: Outcome,
): Partial<CallView> {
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

function questionView(answer: WireAnswer | undefined): Partial<CallView> {
  return answer ? { result: { answer: answer.value } } : { status: "awaiting-answer" };
}

/** What an unfinished call runs with, if a person has edited its arguments. */
function editSoFar(call: WireCall, local: LocalCall | undefined): Json | undefined {
  if (call.runsOn === "server") return call.approval?.arguments;
  if (!local) return call.progress?.arguments;
  return local.phase === "starting" || local.phase === "running" ? local.arguments : undefined;
}

function localView({ phase, script }: LocalCall, parts?: Parts): Partial<CallView> {
  const scripts = parts?.scripts.loaded;
  const status = phase === "awaiting-approval" || phase === "running" ? phase : "pending";
  if (!script || !scripts) return { status };
  return {
    status,
    calls: script.recent,
    ...omittedView(scripts.countAllCalls(script.earlier)),
  };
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
