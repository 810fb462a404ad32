// Puts a case's earlier turns before its request, worded as the server words them. Nothing in them runs.
import { failed } from "../../protocol/outcome.js";
import { block } from "../../server/context/blocks.js";
import { describeContext, ShownContext } from "../../server/context/page-context.js";
import { resultText } from "../../server/context/result-text.js";
import { legalName } from "../../server/context/toolset.js";
import type { ModelMessage, ModelRequest } from "../../server/index.js";
import type { CallPart } from "../../server/models/model.js";
import { CALL_FUNCTION } from "../../server/tools/built-in-tools.js";
import type { Case, PastCall, PastTurn } from "./case-file.js";

const NO_ANSWER = "(No answer was given.)";

export function withHistory(request: ModelRequest, { history = [], now }: Case): ModelRequest {
  const tools = new Set(request.tools.map(({ name }) => name));
  const shown = new ShownContext();
  const earlier = history.flatMap((turn, index) => toMessages(turn, index, tools, shown));
  const current = request.messages.map((message) => {
    if (message.role !== "user" || now === undefined) return message;
    return { ...message, context: message.context.replace(/^Now: .*$/m, () => `Now: ${now}`) };
  });
  return { ...request, messages: [...earlier, ...current] };
}

function toMessages(
  { request, context = {}, calls = [], answer }: PastTurn,
  index: number,
  tools: Set<string>,
  shown: ShownContext,
): ModelMessage[] {
  const entries = Object.entries(context).map(([key, data]) => [key, { data }]);
  const { changes } = shown.advanceTo(describeContext(Object.fromEntries(entries)));
  const made = calls.map((call, number) => ({
    call,
    part: toCallPart(call, callId(index, number), tools),
  }));
  const step: ModelMessage[] = [
    {
      role: "assistant",
      id: `past-${index}-calls`,
      parts: made.map(({ part }) => part),
      stale: true,
    },
    {
      role: "tool",
      results: made.map(({ call: { result, error }, part }) => ({
        callId: part.id,
        name: part.name,
        content: resultText(error ? failed("failed", error) : { status: "success", result }),
        isError: Boolean(error),
      })),
    },
  ];
  return [
    {
      role: "user",
      id: `past-${index}-user`,
      context: changes.length > 0 ? block("page", changes) : "",
      parts: [{ type: "text", text: request }],
    },
    ...(calls.length > 0 ? step : []),
    {
      role: "assistant",
      id: `past-${index}-answer`,
      parts: [{ type: "text", text: answer?.trim() || NO_ANSWER }],
      stale: false,
    },
  ];
}

/** A function that isn't one of the model's tools is called through `call_function`. */
function toCallPart({ name, arguments: args }: PastCall, id: string, tools: Set<string>): CallPart {
  if (tools.has(legalName(name)))
    return { type: "call", id, name: legalName(name), arguments: args };
  return { type: "call", id, name: CALL_FUNCTION.name, arguments: { name, arguments: args } };
}

/** Nine letters and digits, like the server's own, which start with another letter. */
function callId(turn: number, call: number): string {
  return `h${turn.toString(36).padStart(4, "0")}${call.toString(36).padStart(4, "0")}`;
}
