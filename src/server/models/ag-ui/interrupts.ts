// A run may end with interrupts: things that the agent waits for. The next run must answer each.
import { isObject, type Json } from "../../../base/json.js";
import { shorten, wellFormed } from "../../../base/text.js";
import type { Interrupt, ModelMessage } from "../model.js";
import { textOfParts } from "../user-text.js";
import type { AgentInterrupt } from "./events.js";
import { type Origin, originOf } from "./origin.js";

const QUESTION_CHARACTERS = 2_000;

/** Shown for an interrupt that has no words of its own, so that the chat isn't left blank. */
const WORDLESS = "(The agent paused for an input, and didn't say which.)";

export interface ResumeEntry {
  interruptId: string;
  status: "resolved" | "cancelled";
  payload?: Json;
}

/** `whoseCall` says who is to run the call that it names, if that call is still open. */
export function readInterrupt(
  { id, reason, message, toolCallId, responseSchema }: AgentInterrupt,
  runId: string,
  whoseCall: "ours" | "own" | undefined,
): Interrupt {
  const base = { id, runId, callId: toolCallId ?? undefined };
  if (whoseCall === "ours") return { ...base, kind: "result" };

  const question = message ? wellFormed(shorten(message, QUESTION_CHARACTERS)) : undefined;
  const fields = responseSchema?.properties;
  const wantsApproval = reason === "tool_call" || (isObject(fields) && "approved" in fields);
  if (whoseCall === "own" && wantsApproval) return { ...base, kind: "approval", question };
  // Only an agent that asks for text gets text. To one that expects a boolean, "no" might mean yes.
  const kind = responseSchema?.type === "string" ? "text" : "other";
  return { ...base, kind, question: question ?? WORDLESS };
}

/** Where the agent's last run is in the history, or the note that it was cut off. */
function lastRunIndex(messages: ModelMessage[]): number {
  return messages.findLastIndex(
    (message) =>
      message.role === "assistant" &&
      (message.isCutOff || message.interrupts || message.parts.some(originOf)),
  );
}

/** Those of the last run. After a run that was cut off there are none: it has had their answers. */
export function openInterrupts(messages: ModelMessage[]): Interrupt[] {
  const last = messages[lastRunIndex(messages)];
  return (last?.role === "assistant" && last.interrupts) || [];
}

/** The calls that those interrupts name, by the agent's ids. */
export function interruptedCalls(messages: ModelMessage[]): Map<string, Origin> {
  const last = messages[lastRunIndex(messages)];
  const named = openInterrupts(messages).map(({ callId }) => callId);
  const calls = new Map<string, Origin>();
  for (const origin of last?.role === "assistant" ? last.parts.map(originOf) : []) {
    if (origin?.call && named.includes(origin.call.id)) calls.set(origin.call.id, origin);
  }
  return calls;
}

/** `results` has the content of each finished call by the agent's id for it. */
export function answerInterrupts(
  messages: ModelMessage[],
  results: ReadonlyMap<string | undefined, string | undefined>,
  approved: readonly string[],
): ResumeEntry[] {
  const next = messages.slice(lastRunIndex(messages)).find((message) => message.role === "user");
  const words = next && textOfParts(next.parts);

  return openInterrupts(messages).map(({ id: interruptId, kind, callId = "" }): ResumeEntry => {
    const resolved = (payload: Json): ResumeEntry => ({ interruptId, status: "resolved", payload });
    const result = results.get(callId);
    if (kind === "approval") return resolved({ approved: approved.includes(callId) });
    if (kind === "result" && result) return resolved(JSON.parse(result));
    if (kind === "text" && words) return resolved(words);
    return { interruptId, status: "cancelled" };
  });
}
