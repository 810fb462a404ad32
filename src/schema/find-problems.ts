import { isObject, type Json, type JsonObject } from "../base/json.js";
import { countCharacters } from "../base/text.js";
import type { JsonSchema, Subschema } from "../protocol/catalog.js";
import { compilePattern } from "./compile-pattern.js";
import { FORMATS } from "./formats.js";

/** A rule that the value at hand breaks, or anything falsy for one that it keeps. */
type Finding = string | false | 0 | undefined;

/**
 * Checks a value against a declaration's schema, and says what each field must be.
 * It knows only a declaration's keywords, which makes it a fifth of a general validator's size.
 */
export function findProblems(value: Json, schema: Subschema, path: string[] = []): string[] {
  const here = (findings: Finding[]): string[] =>
    findings.flatMap((rule) => (rule ? at(path, rule) : []));
  if (typeof schema === "boolean") return here([!schema && "is not allowed"]);
  if (value === null && schema.nullable) return [];

  const types = [schema.type ?? []].flat();
  const type = value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
  const fits = (wanted: string): boolean =>
    wanted === type || (wanted === "integer" && Number.isInteger(value));
  if (types[0] && !types.some(fits)) return here([`must be ${types.join(" or ")}, not ${type}`]);

  const isValue = (other: Json): boolean => canonical(other) === canonical(value);
  const problems = here([
    schema.enum && !schema.enum.some(isValue) && `must be one of ${JSON.stringify(schema.enum)}`,
    schema.const !== undefined &&
      !isValue(schema.const) &&
      `must be ${JSON.stringify(schema.const)}`,
    ...(typeof value === "number" ? numberRules(value, schema) : []),
    ...(typeof value === "string" ? stringRules(value, schema) : []),
    ...(Array.isArray(value) ? arrayRules(value, schema) : []),
    unionRule(value, schema.anyOf, path, Number.POSITIVE_INFINITY),
    unionRule(value, schema.oneOf, path, 1),
  ]);
  const { items = true, allOf = [] } = schema;
  return problems.concat(
    Array.isArray(value)
      ? value.flatMap((item, index) => findProblems(item, items, [...path, `${index}`]))
      : [],
    isObject(value) ? propertyProblems(value as JsonObject, schema, path) : [],
    allOf.flatMap((part) => findProblems(value, part, path)),
  );
}

export function at(path: string[], message: string): string {
  return path.length > 0 ? `${path.join(".")}: ${message}` : message;
}

/** The same text for equal values, whatever the order of their keys. */
export function canonical(value: Json): string {
  return JSON.stringify(value, (_key, item) =>
    isObject(item)
      ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)))
      : item,
  );
}

function numberRules(value: number, schema: JsonSchema): Finding[] {
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf } = schema;
  return [
    value < Number(minimum) && `must be at least ${minimum}`,
    value > Number(maximum) && `must be at most ${maximum}`,
    value <= Number(exclusiveMinimum) && `must be greater than ${exclusiveMinimum}`,
    value >= Number(exclusiveMaximum) && `must be less than ${exclusiveMaximum}`,
    multipleOf && !isMultiple(value, multipleOf) && `must be a multiple of ${multipleOf}`,
  ];
}

/** In decimal, as the numbers were written: 19.99 is a multiple of 0.01, though not in floating point. */
function isMultiple(value: number, divisor: number): boolean {
  const scaled = (number: number): bigint => {
    const [, whole, fraction = "", exponent] =
      /(\d)\.?(\d*)e(.+)/.exec(number.toExponential()) ?? [];
    return BigInt(whole + fraction) * 10n ** BigInt(400 + Number(exponent) - fraction.length);
  };
  return scaled(value) % scaled(divisor) === 0n;
}

function stringRules(
  value: string,
  { minLength, maxLength, pattern, format = "" }: JsonSchema,
): Finding[] {
  const length = countCharacters(value);
  return [
    length < Number(minLength) && `must have at least ${minLength} characters`,
    length > Number(maxLength) && `must have at most ${maxLength} characters`,
    pattern && !compilePattern(pattern).test(value) && `must match ${pattern}`,
    Object.hasOwn(FORMATS, format) && !FORMATS[format]?.(value) && `must have the format ${format}`,
  ];
}

function arrayRules(value: Json[], { minItems, maxItems, uniqueItems }: JsonSchema): Finding[] {
  return [
    value.length < Number(minItems) && `must have at least ${minItems} items`,
    value.length > Number(maxItems) && `must have at most ${maxItems} items`,
    uniqueItems && new Set(value.map(canonical)).size < value.length && "must not repeat an item",
  ];
}

function unionRule(
  value: Json,
  branches: JsonSchema["anyOf"],
  path: string[],
  most: number,
): Finding {
  if (!branches) return undefined;
  const failures = branches.flatMap((branch) => findProblems(value, branch, path)[0] ?? []);
  const matches = branches.length - failures.length;
  if (matches === 0)
    return `must fit one of its alternatives (${failures.slice(0, 5).join(" | ")})`;
  return matches > most && "must fit only one of its alternatives";
}

function propertyProblems(value: JsonObject, schema: JsonSchema, path: string[]): string[] {
  const { properties = {}, required = [], additionalProperties = true } = schema;
  const missing = required.filter((name) => !Object.hasOwn(value, name));
  return [
    ...missing.map((name) => at([...path, name], "is required")),
    ...Object.entries(value).flatMap(([name, item]) => {
      const declared = Object.hasOwn(properties, name) ? properties[name] : undefined;
      return findProblems(item, declared ?? additionalProperties, [...path, name]);
    }),
  ];
}
