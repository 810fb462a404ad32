import { isObject } from "../base/json.js";
import { DATE_MARK, type RawSchema, resolveRef } from "./emit-json-schema.js";
import { isDate } from "./formats.js";

/** Turns ISO strings into `Date` objects wherever the schema expects a date and no plain string. */
export function reviveDates(value: unknown, root: RawSchema): unknown {
  /** The schemas that may apply to a value, with references and unions opened. */
  function open(schemas: unknown[], given: unknown, found = new Set<RawSchema>()): Set<RawSchema> {
    for (const schema of schemas) {
      if (!isObject(schema) || found.has(schema) || isOtherVariant(schema, given)) continue;
      found.add(schema);
      const target = typeof schema.$ref === "string" && resolveRef(root, schema.$ref);
      open([target, schema.anyOf, schema.oneOf, schema.allOf].flat(), given, found);
    }
    return found;
  }

  function revive(given: unknown, candidates: unknown[]): unknown {
    const schemas = [...open(candidates, given)];
    if (typeof given === "string") {
      const takesText = (schema: RawSchema): boolean =>
        schema.type === "string" && !schema[DATE_MARK] && !schema.enum && !schema.const;
      const wantsDate = schemas.some((schema) => schema[DATE_MARK]) && !schemas.some(takesText);
      return wantsDate && isIsoDate(given) ? new Date(given) : given;
    }
    if (Array.isArray(given)) {
      return given.map((item, index) => revive(item, itemSchemas(schemas, index)));
    }
    if (!isObject(given)) return given;
    return Object.fromEntries(
      Object.entries(given).map(([key, item]) => [
        key,
        revive(item, propertySchemas(schemas, key)),
      ]),
    );
  }

  return revive(value, [root]);
}

function itemSchemas(schemas: RawSchema[], index: number): unknown[] {
  return schemas.map(({ prefixItems, items }) => (prefixItems as unknown[])?.[index] ?? items);
}

function propertySchemas(schemas: RawSchema[], key: string): unknown[] {
  return schemas.map(
    ({ properties, additionalProperties }) =>
      (properties as RawSchema)?.[key] ?? additionalProperties,
  );
}

/** Whether a constant property, such as a union's discriminator, rules the schema out. */
function isOtherVariant(schema: RawSchema, given: unknown): boolean {
  return (
    isObject(given) &&
    Object.entries(schema.properties ?? {}).some(
      ([key, { const: fixed }]) => fixed !== undefined && key in given && given[key] !== fixed,
    )
  );
}

function isIsoDate(text: string): boolean {
  return isDate(text.split("T")[0] ?? "") && !Number.isNaN(Date.parse(text));
}
