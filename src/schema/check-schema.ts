import { isObject, nestsDeeperThan } from "../base/json.js";
import { countCharacters, shorten } from "../base/text.js";
import type { JsonSchema, Subschema } from "../protocol/catalog.js";
import { invalidRequest } from "../protocol/errors.js";
import { DECLARATION_LIMITS, VALUE_LEVELS } from "../protocol/limits.js";

const TYPES = ["string", "number", "integer", "boolean", "array", "object", "null"];
export const PROPERTY_NAME = /^[\w.-]{1,64}$/;

/** What a keyword's value must be: in words for the error, and as a test. */
interface Rule {
  expected: string;
  test(value: unknown): boolean;
}

function rule(expected: string, test: Rule["test"]): Rule {
  return { expected, test };
}

const text = rule("a string", (value) => typeof value === "string");
const flag = rule("true or false", (value) => typeof value === "boolean");
const bound = rule("a number", Number.isFinite);
const count = rule("a whole number", (value) => Number.isInteger(value) && Number(value) >= 0);
const data = rule("a JSON value", (value) => !nestsDeeperThan(value, VALUE_LEVELS));
const branches = rule("a list of schemas", (value) => Array.isArray(value) && value.length > 0);
const subschema = rule("a schema", (value) => isObject(value) || typeof value === "boolean");

export const KEYWORDS: Record<keyof JsonSchema, Rule> = {
  type: rule(`one of ${TYPES.join(", ")}`, (value) => {
    const types = [value].flat();
    return types.length > 0 && types.every((type) => TYPES.includes(type as string));
  }),
  description: text,
  title: text,
  enum: rule("a list of values", (value) => Array.isArray(value) && data.test(value)),
  const: data,
  default: data,
  nullable: flag,
  properties: rule("an object", isObject),
  required: rule("a list of names", (value) => Array.isArray(value) && value.every(text.test)),
  additionalProperties: subschema,
  items: subschema,
  minItems: count,
  maxItems: count,
  uniqueItems: flag,
  minimum: bound,
  maximum: bound,
  exclusiveMinimum: bound,
  exclusiveMaximum: bound,
  multipleOf: rule("a number above 0", (value) => Number.isFinite(value) && Number(value) > 0),
  minLength: count,
  maxLength: count,
  pattern: text,
  format: text,
  anyOf: branches,
  oneOf: branches,
  allOf: branches,
};

export function isKeyword(name: string): name is keyof JsonSchema {
  return Object.hasOwn(KEYWORDS, name);
}

/** Copies a schema, passing each schema directly inside it through `map`, with its relative place. */
export function mapSubschemas(
  schema: JsonSchema,
  map: (subschema: Subschema, place: string) => Subschema,
): JsonSchema {
  const copy = { ...schema };
  if (schema.properties) {
    copy.properties = Object.fromEntries(
      Object.entries(schema.properties).map(([name, sub]) => [
        name,
        map(sub, `/properties/${name}`),
      ]),
    );
  }
  for (const keyword of ["items", "additionalProperties"] as const) {
    const sub = schema[keyword];
    if (sub !== undefined) copy[keyword] = map(sub, `/${keyword}`);
  }
  for (const keyword of ["anyOf", "oneOf", "allOf"] as const) {
    const list = schema[keyword];
    if (list) copy[keyword] = list.map((sub, index) => map(sub, `/${keyword}/${index}`));
  }
  return copy;
}

export function badDeclaration(functionName: string, problem: string): Error {
  return invalidRequest("invalid_function", `Function "${functionName}": ${problem}`);
}

/**
 * Returns a copy of the schema with its long texts shortened, or throws naming the function, the
 * keyword and its place. Only parameters have restricted property names.
 */
export function checkSchema(
  functionName: string,
  root: "parameters" | "returns",
  schema: unknown,
): JsonSchema {
  const limits = DECLARATION_LIMITS;

  function refuse(problem: string): never {
    throw badDeclaration(functionName, problem);
  }

  function check(node: unknown, place: string, level: number): Subschema {
    const at = `at ${place.replaceAll("/", ".")}`;
    if (typeof node === "boolean") return node;
    if (!isObject(node)) refuse(`expected a schema ${at}.`);
    if (level > limits.schemaLevels) {
      refuse(`more than ${limits.schemaLevels} levels of nesting ${at}. Flatten the schema.`);
    }

    const own: Record<string, unknown> = {};
    for (const [keyword, value] of Object.entries(node)) {
      if (value === undefined || (keyword === "$schema" && level === 1)) continue;
      if (!isKeyword(keyword)) {
        refuse(
          `unsupported keyword "${shorten(keyword, 80)}" ${at}. Convert the schema with fromJsonSchema from "pagehand/openapi", or use only ${Object.keys(KEYWORDS).join(", ")}.`,
        );
      }
      const { expected, test } = KEYWORDS[keyword];
      if (!test(value)) refuse(`"${keyword}" ${at} must be ${expected}.`);
      const isText = keyword === "description" || keyword === "title";
      own[keyword] = isText ? shorten(value as string, limits.schemaText) : value;
    }
    for (const name of Object.keys(own.properties ?? {})) {
      if (root === "parameters" && !PROPERTY_NAME.test(name)) {
        refuse(
          `the property name "${shorten(name, 80)}" ${at} must be 1 to 64 letters, digits, "_", "." or "-".`,
        );
      }
    }
    return mapSubschemas(own, (sub, below) => check(sub, place + below, level + 1));
  }

  if (!isObject(schema)) refuse(`${root} must be a JSON Schema object.`);
  const json = JSON.stringify(check(schema, root, 1));
  const size = countCharacters(json);
  if (size > limits.schema) {
    refuse(`${root} has ${size} characters, and the limit is 50,000. Split the function.`);
  }
  return JSON.parse(json);
}
