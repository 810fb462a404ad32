// The result of a call that the agent ran itself: from its text to an outcome, and back.
import { isObject, type Json, nestsDeeperThan } from "../../../base/json.js";
import { wellFormed, wellFormedJson } from "../../../base/text.js";
import { VALUE_LEVELS } from "../../../protocol/limits.js";
import { failed, type Outcome } from "../../../protocol/outcome.js";
import { findChangedNumber } from "../../../schema/exact-numbers.js";
import { type EventOf, textOf } from "./events.js";

export function toOutcome(event: EventOf<"TOOL_CALL_RESULT">): Outcome {
  const text = textOf(event.content);
  if (!hasFailed(event)) return { status: "success", result: wellFormedJson(toValue(text)) };
  const error = [event.error, text].filter(Boolean).join(": ");
  return { ...failed("agent_tool_failed", wellFormed(error)), started: true };
}

/** AG-UI's result event has no field for a failure, so frameworks each mark one in their own way. */
function hasFailed({ error, metadata, encryptedValue }: EventOf<"TOOL_CALL_RESULT">): boolean {
  if (error) return true;
  if (isObject(metadata?.tanstack) && metadata.tanstack.state === "output-error") return true;
  // Pydantic AI's value is plain JSON, and names an outcome only if it isn't a success.
  const value = toValue(encryptedValue ?? "");
  return isObject(value) && isObject(value.pydantic_ai) && "outcome" in value.pydantic_ai;
}

/** A structure is shown as one. Text stays as it is, also where parsing would change a number in it. */
function toValue(text: string): Json {
  if (!/^\s*[[{]/.test(text)) return text;
  try {
    const value: Json = JSON.parse(text);
    return nestsDeeperThan(value, VALUE_LEVELS) || findChangedNumber(text) ? text : value;
  } catch {
    return text;
  }
}

/** Takes our wording off a result, unless it has something to add, such as that the result was cut. */
export function asTheAgentGaveIt(content: string): string {
  const { status, result, ...additions } = JSON.parse(content);
  if (status !== "success" || Object.keys(additions).length > 0) return content;
  return typeof result === "string" ? result : JSON.stringify(result);
}
