import { isObject, type Json } from "../base/json.js";
import type { FunctionDeclaration } from "../protocol/catalog.js";
import { exampleValue } from "./example/example-value.js";
import { codeBlock, commentText, oneLine } from "./markdown.js";
import { isIdentifier } from "./schema-facts.js";

/** Names that mean something else on `rtcAgent`, or to `await`. */
const RESERVED = ["callFunction", "then"];

/** Markdown for a call with valid arguments, as a script or through `call_function`. */
export function callExample(fn: FunctionDeclaration, asScript: boolean): string {
  const parameters = { type: "object", ...fn.parameters } as const;
  const args = exampleValue(parameters, fn.examples, "required");
  if (args === undefined) {
    return "No valid example could be made for these parameters. Follow the rules in the table.";
  }
  const comment = `/** @returns ${commentText(describeResult(fn))} */`;
  if (asScript) return codeBlock("js", `${comment}\nawait ${scriptCall(fn.name, literal(args))};`);
  const input = JSON.stringify({ name: fn.name, arguments: args });
  return codeBlock("js", `${comment}\ncall_function(${input});`);
}

function describeResult({ returns }: FunctionDeclaration): string {
  const value = returns?.schema && exampleValue(returns.schema, returns.examples, "all");
  const description = oneLine(returns?.description ?? returns?.schema?.description ?? "", 200);
  const example = value === undefined ? "" : `Example: ${literal(value)}`;
  return [description, example].filter(Boolean).join(" - ") || "Not declared.";
}

function scriptCall(name: string, args: string): string {
  const chains = name.split(".").every((part) => isIdentifier(part) && !RESERVED.includes(part));
  return chains
    ? `rtcAgent.${name}(${args})`
    : `rtcAgent.callFunction(${JSON.stringify(name)}, ${args})`;
}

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
