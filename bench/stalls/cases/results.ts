import { WHOLE_RESULT_BYTES } from "../../../src/protocol/limits.js";
import {
  ALPHABETS,
  BODY_BYTES,
  FIELD_VALUES,
  FIELDS,
  LIMITS,
  objectOf,
  times,
  VALUES,
  withNewKeys,
  words,
} from "../inputs.js";
import { reads, scripts } from "../mock-model.js";
import { type Case, returns, unknownTurn } from "./requests.js";

function scriptReport(values: number): object {
  const call = (n: number): object => ({ functionName: `f${n}`, arguments: 1, status: "error" });
  return { script: { logs: [], calls: times(values / 4, call) } };
}

const successes = (count: number): object => objectOf(count, () => ({ status: "success" }));

/** A key and its value take about ten bytes. */
const keysIn = (bytes: number): object => withNewKeys(bytes / 10.2);

export const RESULTS: Record<string, Case> = {
  "Result of 8 MB of text": (user) => returns(user, () => ({ result: words(BODY_BYTES) })),
  "Result of 8 MB of Chinese": (user) =>
    returns(user, () => ({ result: words(BODY_BYTES, ALPHABETS.Chinese) })),
  "Result of 8 MB of escapes": (user) =>
    returns(user, () => ({ result: '"'.repeat(BODY_BYTES / 2) })),
  "Result of 500,000 keys": (user) => returns(user, () => ({ result: withNewKeys(VALUES) })),
  "Result of 250,000 objects": (user) =>
    returns(user, () => ({ result: times(VALUES / 2, () => ({})) })),
  "Results of 32 calls that fill a body": (user) =>
    returns(user, () => ({ result: withNewKeys(VALUES / 32) }), reads(32)),
  "Results of 32 calls that are kept whole": (user) =>
    returns(user, () => ({ result: keysIn(LIMITS.resultBytes) }), reads(32)),
  "Results of 1 MB that are kept for their cards": (user) =>
    returns(user, () => ({ result: keysIn(WHOLE_RESULT_BYTES), modelOutput: "Done." }), reads(5)),
  "Reports of 16 scripts' 120,000 calls": (user) =>
    returns(user, () => scriptReport(FIELD_VALUES), scripts(FIELDS)),
  "Report of one script's 120,000 calls, refused": (user) =>
    unknownTurn(user, { results: { a: { status: "success", ...scriptReport(VALUES) } } }, 413),
  "Results for 30,000 unknown calls": (user) =>
    unknownTurn(user, { results: successes(FIELD_VALUES) }, 404),
  "Results for 160,000 unknown calls, refused": (user) =>
    unknownTurn(user, { results: successes(VALUES / 3) }, 413),
};
