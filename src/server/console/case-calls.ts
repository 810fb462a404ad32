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

/** A call that the model or its script made. */
export interface TriedCall extends MadeCall, Pick<Outcome, "code"> {
  isEdited: boolean;
  isInScript: boolean;
}

/** These never reached a function. */
const MISTAKES = ["unknown_function", "invalid_arguments"];

/** In the form that a case file takes: the flat functions, and then the groups with theirs. */
export function declarationsOf({ functions, groups }: Catalog): object[] {
  const byGroup = new Map<string | undefined, object[]>();
  for (const { name, description, parameters, returns, readOnly, requiresApproval } of functions) {
    const group = groupOf(name);
    const members = byGroup.get(group) ?? [];
    byGroup.set(group, members);
    members.push({
      name: group === undefined ? name : name.slice(group.length + 1),
      description,
      parameters,
      returns: returns && { description: returns.description, schema: returns.schema },
      readOnly,
      requiresApproval,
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
  const tried = triedCalls(turn);
  const made = [
    ...tried
      .filter(reachedItsFunction)
      .map(({ name, arguments: args }) => ({ name, arguments: args })),
    // Without these, a model that does nothing would pass the case.
    ...neverValid(tried).map((name) => ({ name, arguments: {} })),
  ];
  if (!functions) return made;
  const byName = new Map(functions.map((fn) => [fn.name, fn]));
  const known = made.flatMap(({ name, arguments: args }) => {
    const fn = byName.get(name);
    return fn ? { name, arguments: comparableArguments(args, fn) } : [];
  });
  const changes = known.filter(({ name }) => !byName.get(name)?.readOnly);
  return changes.length > 0 ? changes : known;
}

/** Without those of built-in tools, and with a script's calls in its place. */
export function triedCalls(turn: Turn): TriedCall[] {
  return callsOnFirstPage(turn).flatMap(toTriedCalls);
}

/** The functions that were called, but never with arguments that they take. */
export function neverValid(tried: TriedCall[]): string[] {
  const reached = new Set(tried.filter(reachedItsFunction).map(({ name }) => name));
  const invalid = tried.filter(({ code }) => code === "invalid_arguments").map(({ name }) => name);
  return [...new Set(invalid)].filter((name) => !reached.has(name));
}

export function reachedItsFunction({ code = "" }: TriedCall): boolean {
  return !MISTAKES.includes(code);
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

function toTriedCalls({ name, arguments: args, runsOn, isServerTool, outcome }: Call): TriedCall[] {
  if (name === SCRIPT.name) {
    return (outcome?.script?.calls ?? []).map((call) => ({
      name: call.functionName,
      arguments: call.arguments,
      code: call.code,
      isEdited: call.proposed !== undefined,
      isInScript: true,
    }));
  }
  if (runsOn === "server" && !isServerTool && outcome?.code !== "unknown_function") return [];
  // A person's edit says what the arguments should have been.
  const isEdited = outcome?.arguments !== undefined;
  const { code } = outcome ?? {};
  return [{ name, arguments: outcome?.arguments ?? args, code, isEdited, isInScript: false }];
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
