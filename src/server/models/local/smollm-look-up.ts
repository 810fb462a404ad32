// A call with an invented id is postponed: first the model looks the id up, then it calls again.

import { failed } from "../../../protocol/outcome.js";
import type { ModelMessage, ModelTool, Prompt } from "../model.js";
import {
  type Call,
  hasInventedId,
  isSameCall,
  withoutInventedIds,
  writeCall,
} from "./smollm-call.js";
import type { Completion } from "./smollm-completion.js";
import { CALL_START } from "./smollm-prompt.js";

const NO_ID = "Not done: which one is meant? Look it up by name, or ask the user.";

/**
 * The prompt, as if the model had made `call` without its invented ids and the app had asked for
 * them. The history never holds this exchange, but the model may repeat any of it to the user. So it
 * says nothing untrue, and shows no invented id.
 */
export function withRefusal(prompt: Prompt, invented: Call): Prompt {
  const call = withoutInventedIds(invented, prompt);
  const content = JSON.stringify(failed("missing_id", NO_ID));
  const exchange: ModelMessage[] = [
    { role: "assistant", parts: [{ type: "call", id: "", ...call }], stale: false },
    { role: "tool", results: [{ callId: "", name: call.name, content, isError: true }] },
  ];
  return { ...prompt, messages: [...prompt.messages, ...exchange] };
}

/** A call of a read-only function that may find the id, unless this turn has tried it already. */
export async function writeLookUp(
  completion: Completion,
  prompt: Prompt,
  postponed: string,
): Promise<Call | undefined> {
  const tools = prompt.tools.filter(({ readOnly }) => readOnly);
  if (tools.length === 0) return undefined;
  await completion.start(prompt, CALL_START);
  const call = await writeCall(completion, { ...prompt, tools });
  if (!call || hasInventedId(call, prompt)) return undefined;
  const { messages } = prompt;
  const wasTried = messages
    .slice(messages.findLastIndex(({ role }) => role === "user"))
    .flatMap((message) => (message.role === "assistant" ? message.parts : []))
    .some((part) => part.type === "call" && isSameCall(part, call));
  return wasTried ? undefined : { ...call, providerData: { smollm: { postponed } } };
}

/**
 * The function that the last step's look-up was for. The model is made to call it next, because by
 * itself it often just describes what it found.
 */
export function postponedTool({ messages, tools }: Prompt): ModelTool | undefined {
  const [asked, answered] = messages.slice(-2);
  if (asked?.role !== "assistant" || answered?.role !== "tool" || answered.results[0]?.isError)
    return undefined;
  const name = asked.parts.at(-1)?.providerData?.smollm?.postponed;
  return tools.find((tool) => tool.name === name);
}
