// SmolLM3 picks functions well, but makes up an id or a number sooner than do without one.

import { isObject, type Json, type JsonObject } from "../../../base/json.js";
import type { CallPart, ModelMessage, Prompt } from "../model.js";
import { textOfParts } from "../user-text.js";
import { callGrammar } from "./call-grammar.js";
import type { Completion } from "./smollm-completion.js";
import { CALL_END } from "./smollm-prompt.js";

export interface Call extends Pick<CallPart, "providerData"> {
  name: string;
  arguments: JsonObject;
}

/** A number that the user gave, even in words, is written with more confidence than this. */
const SURE = 0.8;
const ENDS_IN_NUMBER = /"([^"]+)": -?[\d.]+$/;
const ID_KEY = /(^id|Id|ID|_id)s?$/;

/**
 * Writes the call that a `CALL_START` announced, less the optional numbers that the model guessed.
 * Undefined if the token limit cuts it short.
 */
export async function writeCall(
  completion: Completion,
  { tools, messages }: Prompt,
): Promise<Call | undefined> {
  const guessed = new Set<string>();
  completion.append("\n");
  for await (const confidence of completion.write(callGrammar(tools))) {
    const key = ENDS_IN_NUMBER.exec(completion.text)?.[1];
    if (key && confidence < SURE) guessed.add(key);
  }
  if (completion.isCut) return undefined;
  const call: Call = JSON.parse(completion.text);
  completion.append(CALL_END);

  const required = tools.find(({ name }) => name === call.name)?.parameters.required ?? [];
  const facts = factsOf(messages);
  const kept = Object.entries(call.arguments).filter(
    ([key, value]) => !guessed.has(key) || required.includes(key) || mentions(facts, value as Json),
  );
  return { name: call.name, arguments: Object.fromEntries(kept) };
}

export function hasInventedId(call: Call, prompt: Prompt): boolean {
  return !isSameCall(call, withoutInventedIds(call, prompt));
}

/**
 * Leaves out each argument that holds an invented id: one that neither the user, the page, a result
 * nor the function's declaration gave.
 */
export function withoutInventedIds(call: Call, { tools, messages }: Prompt): Call {
  const facts = factsOf(messages) + JSON.stringify(tools.find(({ name }) => name === call.name));
  const kept = Object.entries(call.arguments).filter(([key, value]) =>
    idsIn(value, key).every((id) => mentions(facts, id)),
  );
  return { ...call, arguments: Object.fromEntries(kept) };
}

export function isSameCall(a: Call, b: Call): boolean {
  return a.name === b.name && JSON.stringify(a.arguments) === JSON.stringify(b.arguments);
}

function idsIn(value: Json | undefined, key: string): Json[] {
  if (Array.isArray(value)) return value.flatMap((item) => idsIn(item, key));
  if (isObject(value)) return Object.entries(value).flatMap(([name, item]) => idsIn(item, name));
  return value && value !== true && ID_KEY.test(key) ? [value] : [];
}

/** An error is left out, since it may repeat what the model made up. */
function factsOf(messages: ModelMessage[]): string {
  const texts = messages.flatMap((message) => {
    if (message.role === "user") return [message.context, textOfParts(message.parts)];
    if (message.role === "assistant") return [];
    return message.results.flatMap(({ content, isError }) => (isError ? [] : content));
  });
  return texts.join("\n");
}

/** As a whole word: "p12" doesn't vouch for "p1". */
function mentions(text: string, value: Json): boolean {
  const literal = String(value).replace(/\W/g, "\\$&");
  return new RegExp(`(?<![\\w-])${literal}(?![\\w-])`, "i").test(text);
}
