import { isObject } from "../../base/json.js";
import type { FunctionDeclaration, Json, JsonSchema } from "../../index.js";
import { findProblems } from "../../schema/find-problems.js";
import type { Case } from "./case-file.js";
import { MATCHERS } from "./judge.js";

/** Throws for a case that no model could pass, before any token is spent on it. */
export function checkCases(cases: Case[], functions: FunctionDeclaration[]): void {
  const schemas = new Map(functions.map(({ name, parameters }) => [name, parameters]));
  for (const { request, calls } of cases) {
    for (const { name, arguments: args } of calls) {
      const schema = schemas.get(name);
      const [problem] = schema
        ? Object.entries(args).flatMap(([key, value]) => argumentProblems(key, value, schema))
        : [noSuchFunction(name, [...schemas.keys()])];
      if (problem)
        throw new Error(`The case "${request}" can't expect this call of "${name}": ${problem}.`);
    }
  }
}

/** People leave a function's group out, or write an OpenAPI id as it was before it was made legal. */
function noSuchFunction(name: string, known: string[]): string {
  const lettersOf = (text: string): string => text.toLowerCase().replace(/[^a-z\d]/g, "");
  const meant = known.filter((path) =>
    [path, path.slice(path.indexOf(".") + 1)].map(lettersOf).includes(lettersOf(name)),
  );
  const advice =
    meant.length > 0
      ? `Write ${meant.map((path) => `"${path}"`).join(" or ")}`
      : 'For no call, write "calls: []"';
  return `there is no such function. ${advice}`;
}

function argumentProblems(key: string, value: Json, { properties = {} }: JsonSchema): string[] {
  const declared = Object.hasOwn(properties, key) ? properties[key] : undefined;
  if (declared === undefined && Object.keys(properties).length > 0)
    return [`it has no parameter "${key}"`];
  const problems = matcherProblems(value);
  if (problems.length > 0 || isObject(value)) return problems;
  // Only the type, since text is compared without case. It catches `zip: 01234`, which YAML reads as a number.
  const { type, nullable } = typeof declared === "object" ? declared : ({} as JsonSchema);
  return findProblems(value, { type, nullable }, [key]);
}

/** A matcher that is written wrong would match nothing, and the model would get the blame. */
function matcherProblems(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(matcherProblems);
  if (!isObject(value)) return [];
  return Object.entries(value).flatMap(([name, given]) => {
    if (name.startsWith("$") && !MATCHERS.includes(name))
      return `${name} isn't one of ${MATCHERS.join(", ")}`;
    if (name === "$oneOf" && !Array.isArray(given)) return "$oneOf takes a list, such as [a, b]";
    if (name === "$contains" && typeof given === "object") return "$contains takes a text";
    if (name === "$absent" && typeof given !== "boolean") return "$absent takes true or false";
    return matcherProblems(given);
  });
}
