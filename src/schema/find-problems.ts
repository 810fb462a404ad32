import { isObject, type Json, type JsonObject } from "../base/json.js";
import { countCharacters } from "../base/text.js";
import type { JsonSchema, SchemaType, Subschema } from "../protocol/catalog.js";
import { compilePattern } from "./compile-pattern.js";
import { FORMATS } from "./formats.js";

/** How many of a union's options an error explains. */
const OPTIONS_EXPLAINED = 5;

/**
 * Checks a value against a declaration's schema, and says what each field must be.
 * It knows only a declaration's keywords, which makes it a fifth of a general validator's size.
 */
export function findProblems(value: Json, schema: Subschema, path: string[] = []): string[] {
  if (typeof schema === "boolean") return schema ? [] : [problemAt(path, "is not allowed")];
  if (value === null && schema.nullable) return [];

  const types = [schema.type ?? []].flat();
  if (types.length > 0 && !types.some((type) => hasType(value, type))) {
    return [problemAt(path, `must be ${types.join(" or ")}, not ${typeOf(value)}`)];
  }

  const brokenRules = [
    ...listedValueRules(value, schema),
    ...(typeof value === "number" ? numberRules(value, schema) : []),
    ...(typeof value === "string" ? stringRules(value, schema) : []),
    ...(Array.isArray(value) ? arrayRules(value, schema) : []),
    ...unionRules(value, schema, path),
  ];
  return [
    ...brokenRules.map((rule) => problemAt(path, rule)),
    ...(Array.isArray(value) ? itemProblems(value, schema, path) : []),
    ...(isObject(value) ? propertyProblems(value, schema, path) : []),
    ...(schema.allOf ?? []).flatMap((part) => findProblems(value, part, path)),
  ];
}

export function problemAt(path: string[], message: string): string {
  return path.length > 0 ? `${path.join(".")}: ${message}` : message;
}

export function typeOf(value: Json): SchemaType {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : (typeof value as SchemaType);
}

/** The same text for equal values, whatever the order of their keys. */
export function canonical(value: Json): string {
  return JSON.stringify(value, (_key, item) =>
    isObject(item)
      ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)))
      : item,
  );
}

function hasType(value: Json, type: SchemaType): boolean {
  return type === "integer" ? Number.isInteger(value) : type === typeOf(value);
}

/** So that a long list of values costs no more for each item of a long array. */
const enums = new WeakMap<readonly Json[], { texts: Set<string>; rule: string }>();

function readEnum(values: readonly Json[]): { texts: Set<string>; rule: string } {
  const known = enums.get(values) ?? {
    texts: new Set(values.map(canonical)),
    rule: `must be one of ${JSON.stringify(values)}`,
  };
  enums.set(values, known);
  return known;
}

// Each function that is named for rules yields those that the value breaks.

function* listedValueRules(value: Json, schema: JsonSchema): Generator<string> {
  if (!schema.enum && schema.const === undefined) return;
  const text = canonical(value);
  const listed = schema.enum && readEnum(schema.enum);
  if (listed && !listed.texts.has(text)) yield listed.rule;
  if (schema.const !== undefined && canonical(schema.const) !== text) {
    yield `must be ${JSON.stringify(schema.const)}`;
  }
}

function* numberRules(value: number, schema: JsonSchema): Generator<string> {
  const { minimum, maximum, exclusiveMinimum: above, exclusiveMaximum: below, multipleOf } = schema;
  if (minimum !== undefined && value < minimum) yield `must be at least ${minimum}`;
  if (maximum !== undefined && value > maximum) yield `must be at most ${maximum}`;
  if (above !== undefined && value <= above) yield `must be greater than ${above}`;
  if (below !== undefined && value >= below) yield `must be less than ${below}`;
  if (multipleOf && !isMultiple(value, multipleOf)) yield `must be a multiple of ${multipleOf}`;
}

/** In decimal, as the numbers were written: 19.99 is a multiple of 0.01, though not in floating point. */
function isMultiple(value: number, divisor: number): boolean {
  return toWholeNumber(value) % toWholeNumber(divisor) === 0n;
}

/** A number's size times 10^400, which is enough to leave even the smallest without a fraction. */
function toWholeNumber(number: number): bigint {
  const [mantissa = "", exponent] = Math.abs(number).toExponential().split("e");
  const [whole = "", fraction = ""] = mantissa.split(".");
  return BigInt(whole + fraction) * 10n ** BigInt(400 + Number(exponent) - fraction.length);
}

function* stringRules(value: string, schema: JsonSchema): Generator<string> {
  const { minLength = 0, maxLength = Infinity, pattern, format } = schema;
  const length = countCharacters(value);
  if (length < minLength) yield `must have at least ${minLength} characters`;
  if (length > maxLength) yield `must have at most ${maxLength} characters`;
  if (pattern && !compilePattern(pattern).test(value)) yield `must match ${pattern}`;
  if (format && Object.hasOwn(FORMATS, format) && !FORMATS[format]?.(value)) {
    yield `must have the format ${format}`;
  }
}

function* arrayRules(value: Json[], schema: JsonSchema): Generator<string> {
  const { minItems = 0, maxItems = Infinity, uniqueItems } = schema;
  if (value.length < minItems) yield `must have at least ${minItems} items`;
  if (value.length > maxItems) yield `must have at most ${maxItems} items`;
  if (uniqueItems && new Set(value.map(canonical)).size < value.length) {
    yield "must not repeat an item";
  }
}

function* unionRules(value: Json, schema: JsonSchema, path: string[]): Generator<string> {
  for (const keyword of ["anyOf", "oneOf"] as const) {
    const options = schema[keyword];
    if (!options) continue;
    const firstProblems = options.flatMap((option) => findProblems(value, option, path)[0] ?? []);
    const matches = options.length - firstProblems.length;
    if (matches === 0) {
      const reasons = firstProblems.slice(0, OPTIONS_EXPLAINED).join(" | ");
      yield `must fit one of its alternatives (${reasons})`;
    }
    if (matches > 1 && keyword === "oneOf") yield "must fit only one of its alternatives";
  }
}

function itemProblems(value: Json[], { items = true }: JsonSchema, path: string[]): string[] {
  return value.flatMap((item, index) => findProblems(item, items, [...path, `${index}`]));
}

function propertyProblems(value: JsonObject, schema: JsonSchema, path: string[]): string[] {
  const { properties = {}, required = [], additionalProperties = true } = schema;
  const missing = required.filter((name) => !Object.hasOwn(value, name));
  return [
    ...missing.map((name) => problemAt([...path, name], "is required")),
    ...Object.entries(value).flatMap(([name, item]) => {
      const declared = Object.hasOwn(properties, name) ? properties[name] : undefined;
      return findProblems(item, declared ?? additionalProperties, [...path, name]);
    }),
  ];
}
