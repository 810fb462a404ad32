import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import type { FunctionDeclaration } from "../src/index.js";
import type { ScriptedRequest } from "../src/testing/index.js";

export function countToolTokens(tools: readonly FunctionDeclaration[]): number {
  const wire = tools.map(({ name, description, parameters }) => ({
    type: "function",
    function: { name, description, parameters },
  }));
  return countTokens(JSON.stringify(wire));
}

/** Counts the system prompt, the tools as JSON, and the user's message with all that is beside it. */
export function countRequestTokens({ system, tools, messages }: ScriptedRequest): number {
  const texts = messages.map((one) =>
    one.role === "user"
      ? [one.context, one.matches, ...one.parts.map(({ text }) => text)]
          .filter(Boolean)
          .join("\n\n")
      : "",
  );
  return countTokens([system, ...texts].join("\n\n")) + countToolTokens(tools);
}
