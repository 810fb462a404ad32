import { isObject, type Json } from "../base/json.js";
import type { Subschema } from "../protocol/catalog.js";

/**
 * A quick yes for the most common schemas, which only give types, lists of values and required
 * properties. False means only that `findProblems` must decide, which a page fetches on use.
 */
export function fitsPlainSchema(value: Json, schema: Subschema): boolean {
  if (typeof schema === "boolean") return schema;
  const {
    type,
    enum: allowed,
    properties = {},
    required = [],
    additionalProperties = true,
    items = true,
    description,
    title,
    default: _default,
    ...otherKeywords
  } = schema;
  if (Object.keys(otherKeywords).length > 0 || (allowed && !allowed.includes(value))) return false;

  if (Array.isArray(value))
    return type === "array" && value.every((item) => fitsPlainSchema(item, items));
  if (!isObject(value))
    return type === "integer" ? Number.isInteger(value) : value !== null && type === typeof value;
  const schemaOf = (name: string): Subschema =>
    Object.hasOwn(properties, name) ? (properties[name] as Subschema) : additionalProperties;
  return (
    type === "object" &&
    required.every((name) => Object.hasOwn(value, name)) &&
    Object.entries(value).every(([name, item]) => fitsPlainSchema(item as Json, schemaOf(name)))
  );
}
