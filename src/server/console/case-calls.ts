// The functions of a saved case, and the calls that it expects.
import { isObject, type Json, type JsonObject } from "../../base/json.js";
import {
  type Catalog,
  type FunctionDeclaration,
  groupOf,
  type JsonSchema,
} from "../../protocol/catalog.js";
import type { Outcome } from "../../protocol/outcome.js";
import { findProblems } from "../../schema/find-problems.js";
import { asTold } from "../context/result-text.js";
import { SCRIPT } from "../tools/built-in-tools.js";
import type { Call, Turn } from "../turn/turn.js";

interface MadeCall {
  name: string;
  arguments: Json;
}

/** These never reached a function. */
const MISTAKES = ["unknown_function", "invalid_arguments"];

/** In the form that a case file takes: the flat functions, and then the groups with theirs. */
export function declarationsOf({ functions, groups }: Catalog): object[] {
  const byGroup = new Map<string | undefined, object[]>();
  for (const { name, description, parameters, returns, readOnly } of functions) {
    const group = groupOf(name);
    const members = byGroup.get(group) ?? [];
    byGroup.set(group, members);
    members.push({
      name: group === undefined ? name : name.slice(group.length + 1),
      description,
      parameters,
      returns: returns && { description: returns.description, schema: returns.schema },
      readOnly,
    });
  }
  return [...byGroup].flatMap(([name, members]) => {
    if (name === undefined) return members;
    const description = groups.find((group) => group.name === name)?.description;
    return [{ name, description, functions: members }];
  });
}

/**
 * The turn's calls that change something, or else its look-ups, since `eval` allows those on the way.
 * `functions` is undefined if they are no longer stored.
 */
export function expectedCalls(
  turn: Turn,
  functions: FunctionDeclaration[] | undefined,
): MadeCall[] {
  const made = callsOnFirstPage(turn).flatMap(reachedFunctions);
  if (!functions) return made;
  const byName = new Map(functions.map((fn) => [fn.name, fn]));
  const known = made.flatMap(({ name, arguments: args }) => {
    const fn = byName.get(name);
    return fn ? { name, arguments: comparableArguments(args, fn) } : [];
  });
  const changes = known.filter(({ name }) => !byName.get(name)?.readOnly);
  return changes.length > 0 ? changes : known;
}

/** What each function first answered, so that the model finds the same ids again. */
export function lookUpResults(
  turn: Turn,
  functions: FunctionDeclaration[] | undefined,
): JsonObject | undefined {
  const results = callsOnFirstPage(turn).flatMap(({ name, outcome }) => {
    const result = outcome?.status === "success" ? asTold(outcome).result : undefined;
    const isFunction = functions?.some((fn) => fn.name === name);
    return isFunction && result !== undefined ? [[name, result]] : [];
  });
  return results.length > 0 ? Object.fromEntries(results.reverse()) : undefined;
}

/** A case has one set of functions, so it can't follow a turn to a page with others. */
function callsOnFirstPage({ steps, setup }: Turn): Call[] {
  const change = steps.findIndex(({ update }) => update && update.catalog !== setup.page);
  return (change < 0 ? steps : steps.slice(0, change + 1)).flatMap(({ calls }) => calls);
}

function reachedFunctions({
  name,
  arguments: args,
  runsOn,
  isServerTool,
  outcome,
}: Call): MadeCall[] {
  const isMistake = ({ code }: Pick<Outcome, "code"> = {}) => MISTAKES.includes(code ?? "");
  if (name === SCRIPT.name) {
    const calls = outcome?.script?.calls.filter((call) => !isMistake(call)) ?? [];
    return calls.map((call) => ({ name: call.functionName, arguments: call.arguments }));
  }
  const isBuiltIn = runsOn === "server" && !isServerTool;
  // A person's edit says what the arguments should have been.
  return isBuiltIn || isMistake(outcome) ? [] : [{ name, arguments: outcome?.arguments ?? args }];
}

/** Without those that `eval` would refuse to expect, or would read as one of its `$` matchers. */
function comparableArguments(args: Json, { parameters }: FunctionDeclaration): Json {
  const { properties = {} } = parameters;
  const takesAny = Object.keys(properties).length === 0;
  const kept = Object.entries(isObject(args) ? args : {}).filter(([key, value]) => {
    if (JSON.stringify({ [key]: value }).match(/[{,]"\$/)) return false;
    if (!Object.hasOwn(properties, key)) return takesAny;
    const declared = properties[key];
    const { type, nullable } = typeof declared === "object" ? declared : ({} as JsonSchema);
    return findProblems(value as Json, { type, nullable }, [key]).length === 0;
  });
  return Object.fromEntries(kept) as Json;
}
