import { isObject, type Json } from "../base/json.js";
import type { FunctionDeclaration } from "../protocol/catalog.js";
import { exampleValue } from "./example-value.js";
import { codeBlock, codeSpan, commentText, oneLine } from "./markdown.js";
import { isIdentifier } from "./schema-facts.js";

/** Names that mean something else on `rtcAgent`, or to `await`. */
const RESERVED = ["callFunction", "then"];

const PLACEHOLDERS_NAMED = 20;

/** Markdown for an example call, as a script or through `call_function`. */
export function callExample(fn: FunctionDeclaration, asScript: boolean): string {
  const parameters = { type: "object", ...fn.parameters } as const;
  const { value: args, placeholders } = exampleValue(parameters, fn.examples, "required");
  const call = asScript
    ? `await ${scriptCall(fn.name, literal(args))};`
    : `call_function(${JSON.stringify({ name: fn.name, arguments: args })});`;
  const code = codeBlock("js", `/** @returns ${commentText(describeResult(fn))} */\n${call}`);
  if (placeholders.length === 0) return code;

  const names = [...new Set(placeholders)].slice(0, PLACEHOLDERS_NAMED);
  const places = names.map((path) => (path ? codeSpan(path) : "the arguments as a whole"));
  return `${code}\n\nPlaceholders, which may break the rules in the table: ${places.join(", ")}.`;
}

function describeResult({ returns }: FunctionDeclaration): string {
  const description = oneLine(returns?.description ?? returns?.schema?.description ?? "", 200);
  const parts = description ? [description] : [];
  if (returns?.schema) {
    const { value } = exampleValue(returns.schema, returns.examples, "all");
    parts.push(`Example: ${literal(value)}`);
  }
  return parts.join(" - ") || "Not declared.";
}

function scriptCall(name: string, args: string): string {
  const canUseDots = name
    .split(".")
    .every((part) => isIdentifier(part) && !RESERVED.includes(part));
  return canUseDots
    ? `rtcAgent.${name}(${args})`
    : `rtcAgent.callFunction(${JSON.stringify(name)}, ${args})`;
}

/** A value as JavaScript source. */
function literal(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const fields = Object.entries(value).map(([name, item]) => `${key(name)}: ${literal(item)}`);
  return fields.length > 0 ? `{ ${fields.join(", ")} }` : "{}";
}

function key(name: string): string {
  // Written any other way, this key sets the object's prototype.
  if (name === "__proto__") return '["__proto__"]';
  return isIdentifier(name) ? name : JSON.stringify(name);
}
