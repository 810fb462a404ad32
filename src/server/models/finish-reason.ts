import { ModelError, type ModelReply } from "./model.js";

/** The reasons that servers give for ending an answer, in lower case and without `_` or `-`. */
const REASONS: Record<ModelReply["finish"], RegExp> = {
  stop: /^(stop(sequence|ped)?|eos(token)?|end(turn)?|completed?|finished|normal|tool(calls?|use)|functioncall)$/,
  length: /^((model)?length|max(output)?tokens|modelcontextwindowexceeded)$/,
  filtered: /^(contentfilter(ed)?|refusal|safety|sensitive|guardrailintervened)$/,
};

/**
 * Throws if the reason is missing or unknown. The answer may then have stopped halfway, and must not
 * pass for a whole one.
 */
export function toFinish(reason: string | undefined): ModelReply["finish"] {
  const given = String(reason ?? "none");
  const plain = given.toLowerCase().replace(/[_-]/g, "");
  for (const finish of ["stop", "length", "filtered"] as const) {
    if (REASONS[finish].test(plain)) return finish;
  }
  const label = /^[\w-]{1,64}$/.test(given) ? given : "unknown";
  throw new ModelError("unavailable", `The model's answer ended early (finish reason: ${label}).`);
}
