// A JavaScript number can't hold a 64-bit id, and a rounded id names another record. So such an
// integer is a string of digits for the model, and a number again in the request.
import { isObject, type Json } from "../base/json.js";
import { randomId } from "../base/random-id.js";
import { propertySchemas } from "../schema/find-all-problems.js";
import type { FullSchema, FullSubschema, SchemaReader } from "../schema/schema-reader.js";

/** An escape, a quote or a number. Matching whole strings instead could overflow the stack. */
const JSON_TOKEN = /\\.|"|-?\d[\d.eE+-]*/g;

function isLargeInteger(text: string): boolean {
  return /^-?[1-9]\d{15,}$/.test(text) && !Number.isSafeInteger(Number(text));
}

/** As `JSON.parse`, but an integer that would be rounded becomes a string. */
export function parseExactly(json: string): Json {
  if (!/\d{16}/.test(json)) return JSON.parse(json);
  let inString = false;
  const quoted = json.replace(JSON_TOKEN, (token) => {
    if (token === '"') inString = !inString;
    return !inString && isLargeInteger(token) ? `"${token}"` : token;
  });
  return JSON.parse(quoted);
}

/** Put before a large integer's digits on their way to a request. It is random, so no argument has it. */
export const INTEGER_MARK = randomId();

/** As `JSON.stringify`, but a string of `INTEGER_MARK` and digits becomes that number. */
export function stringifyExactly(value: Json): string {
  return JSON.stringify(value).replace(new RegExp(`"${INTEGER_MARK}(-?\\d+)"`, "g"), "$1");
}

/** Replaces each string that is a large integer, where the schema takes an integer and no string. */
export function mapLargeIntegers(
  root: Json,
  rootSchema: FullSchema,
  reader: SchemaReader,
  map: (digits: string) => Json,
): Json {
  /** The schemas that may apply to a value, with references and unions opened. */
  function open(schemas: FullSubschema[]): FullSchema[] {
    const found = new Set(schemas);
    for (const schema of found) {
      if (typeof schema === "boolean") continue;
      const { $ref, allOf = [], anyOf = [], oneOf = [] } = schema;
      if ($ref) found.add(reader.resolve($ref));
      for (const part of [...allOf, ...anyOf, ...oneOf]) found.add(part);
    }
    return [...found].filter((schema) => typeof schema !== "boolean");
  }

  function visit(value: Json, candidates: FullSubschema[]): Json {
    const schemas = open(candidates);
    if (typeof value === "string" && isLargeInteger(value)) {
      const types = schemas.flatMap(({ type }) => type ?? []);
      const takesNumber = types.includes("integer") || types.includes("number");
      return takesNumber && !types.includes("string") ? map(value) : value;
    }
    if (Array.isArray(value)) {
      const itemSchemas = (index: number): FullSubschema[] =>
        schemas.map(({ prefixItems, items }) => prefixItems?.[index] ?? items ?? true);
      return value.map((item, index) => visit(item, itemSchemas(index)));
    }
    if (!isObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([name, item]) => {
        const applying = schemas.flatMap((schema) => propertySchemas(schema, name));
        return [name, visit(item, applying)];
      }),
    );
  }

  return visit(root, [rootSchema]);
}
