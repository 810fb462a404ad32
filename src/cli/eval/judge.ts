import { isObject } from "../../base/json.js";
import type { Json } from "../../index.js";
import type { ExpectedCall } from "./case-file.js";

export interface MadeCall {
  name: string;
  arguments: Json;
}

export interface Verdict {
  /** Every expected function was called, and no other, look-ups on the way aside. */
  rightFunctions: boolean;
  /** And each with the expected arguments. */
  rightArguments: boolean;
  /** What was expected and what was called in its place. Null is no call. */
  confusion?: [expected: string | null, called: string | null];
}

export const MATCHERS = ["$oneOf", "$contains", "$absent"];

const fold = (text: string): string => text.normalize().trim().toLowerCase();

/** Text is compared without case. An object may have more keys than are expected. */
function matches(expected: Json, actual: Json | undefined): boolean {
  if (Array.isArray(expected)) {
    return (
      Array.isArray(actual) &&
      actual.length === expected.length &&
      expected.every((item, index) => matches(item, actual[index]))
    );
  }
  if (typeof expected === "string")
    return typeof actual === "string" && fold(actual) === fold(expected);
  if (!isObject(expected)) return expected === actual;
  const { $oneOf, $contains, $absent } = expected;
  if (Array.isArray($oneOf)) return $oneOf.some((option) => matches(option, actual));
  if ($contains !== undefined)
    return typeof actual === "string" && fold(actual).includes(fold(String($contains)));
  if ($absent !== undefined) return (actual === undefined) === $absent;
  return (
    isObject(actual) &&
    Object.entries(expected).every(([key, item]) => matches(item as Json, actual[key] as Json))
  );
}

/** Whether each expected call can be paired with a matching made call, with none used twice. */
function canPair(expected: ExpectedCall[], made: MadeCall[]): boolean {
  const pairs = new Map<MadeCall, ExpectedCall>();

  /** Takes a match that is free, or one whose present partner can move to another. */
  function pair(call: ExpectedCall, tried: Set<MadeCall>): boolean {
    for (const candidate of made) {
      const isMatch = candidate.name === call.name && matches(call.arguments, candidate.arguments);
      if (!isMatch || tried.has(candidate)) continue;
      tried.add(candidate);
      const partner = pairs.get(candidate);
      if (partner && !pair(partner, tried)) continue;
      pairs.set(candidate, call);
      return true;
    }
    return false;
  }

  return expected.every((call) => pair(call, new Set()));
}

/** Removes one occurrence from `names` for each of `others`. */
function withoutEach(names: string[], others: string[]): string[] {
  const rest = [...names];
  for (const name of others) if (rest.includes(name)) rest.splice(rest.indexOf(name), 1);
  return rest;
}

/** `isSettled` says that the model needn't go on: it has called a wrong function, or all the right ones. */
export function judge(
  expected: ExpectedCall[],
  made: MadeCall[],
  isReadOnly: (name: string) => boolean,
): Verdict & { isSettled: boolean } {
  const wanted = expected.map(({ name }) => name);
  const called = made.map(({ name }) => name);
  const missing = withoutEach(wanted, called);
  const extra = withoutEach(called, wanted);
  const wrong = expected.length > 0 ? extra.filter((name) => !isReadOnly(name)) : extra;
  const rightFunctions = missing.length === 0 && wrong.length === 0;
  return {
    rightFunctions,
    rightArguments: rightFunctions && canPair(expected, made),
    confusion: rightFunctions ? undefined : [missing[0] ?? null, wrong[0] ?? extra[0] ?? null],
    isSettled: wrong.length > 0 || (expected.length > 0 && missing.length === 0),
  };
}
