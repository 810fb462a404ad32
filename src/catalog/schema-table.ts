import { wellFormed } from "../base/text.js";
import type { JsonSchema, Subschema } from "../protocol/catalog.js";
import { typeOf } from "../schema/find-problems.js";
import { codeSpan, plainText } from "./markdown.js";
import { foldNull, propertiesOf, rulesOf, typesOf, valuesOf } from "./schema-facts.js";

/** Beyond what a declaration may nest, so it only stops a schema that was never checked. */
const MAX_DEPTH = 32;
const MAX_PREFIX = 150;

/** A place in a value: `lines[].sku`, and the options of unions that lead to it. */
interface Place {
  path: string;
  options: string[];
  depth: number;
}

/** The lines of a table with a row for each property at any depth. Empty if it has no rows. */
export function schemaTable(schema: JsonSchema): string[] {
  const rows = [...innerRows(schema, { path: "", options: [], depth: 0 })];
  if (rows.length === 0) return [];
  return ["| Name | Type | Required | Rules | Description |", "|---|---|---|---|---|", ...rows];
}

function* innerRows(subschema: Subschema, place: Place): Generator<string> {
  if (typeof subschema === "boolean") return;
  const schema = foldNull(subschema);
  const saysMore = rulesText(schema) !== "" || (Boolean(schema.description) && place.depth > 0);
  const isPlainRoot = place.depth === 0 && typeText(schema) === "object";
  // An item or an option needs a row only if its parent's type doesn't already say it all.
  if (saysMore || (place.depth === 0 && !isPlainRoot)) yield row(schema, place, "");
  yield* rowsBelow(schema, place);
}

function* rowsBelow(schema: JsonSchema, place: Place): Generator<string> {
  if (place.depth >= MAX_DEPTH) return;
  const at = (path: string, options = place.options): Place => ({
    path,
    options,
    depth: place.depth + 1,
  });
  const prefix = place.path ? `${lastPart(place.path)}.` : "";
  const required = new Set(schema.required);

  for (const [name, property] of propertiesOf(schema)) {
    const inner = typeof property === "boolean" ? property : foldNull(property);
    yield row(inner, at(prefix + name), required.has(name) ? "yes" : "no");
    if (typeof inner === "object") yield* rowsBelow(inner, at(prefix + name));
  }
  if (typeof schema.additionalProperties === "object") {
    const rest = foldNull(schema.additionalProperties);
    yield row(rest, at(`${prefix}{any key}`), "no");
    yield* rowsBelow(rest, at(`${prefix}{any key}`));
  }
  if (schema.items) yield* innerRows(schema.items, at(`${place.path}[]`));
  for (const part of schema.allOf ?? []) yield* innerRows(part, at(place.path));
  for (const union of [schema.anyOf, schema.oneOf]) {
    for (const [index, option] of (union ?? []).entries()) {
      yield* innerRows(option, at(place.path, [...place.options, `${index + 1}`]));
    }
  }
}

/** Every row repeats its parents' names, so long ones would multiply the size of the page. */
function lastPart(path: string): string {
  return path.length > MAX_PREFIX ? `…${wellFormed(path.slice(-MAX_PREFIX))}` : path;
}

function row(subschema: Subschema, { path, options }: Place, required: string): string {
  const schema = typeof subschema === "boolean" ? {} : subschema;
  const option = options.length > 0 ? ` (option ${options.join(".")})` : "";
  const name = (path ? codeSpan(path) : "the value") + option;
  const description = plainText(schema.description ?? schema.title ?? "");
  return `| ${[name, typeText(subschema), required, rulesText(schema), description].join(" | ")} |`;
}

function rulesText(schema: JsonSchema): string {
  const rules = rulesOf(schema, codeSpan);
  const values = valuesOf(schema)?.map((value) => codeSpan(JSON.stringify(value)));
  if (values) rules.unshift(`${values.length === 1 ? "exactly" : "one of"} ${values.join(", ")}`);
  if (schema.oneOf) rules.push("must fit exactly one option");
  return rules.join("; ");
}

function typeText(subschema: Subschema, depth = 0): string {
  if (typeof subschema === "boolean") return subschema ? "any" : "never";
  if (depth >= MAX_DEPTH) return "…";
  const schema = foldNull(subschema);
  const below = (inner: Subschema): string => typeText(inner, depth + 1);
  const own = typesOf(schema).map((type) => {
    if (type !== "array") return type;
    const items = below(schema.items ?? true);
    return `array of ${items.includes(" or ") ? `(${items})` : items}`;
  });
  // A schema that names no type takes it from its values, its options or its parts.
  const fromValues = valuesOf(schema)?.map(typeOf);
  const options = schema.anyOf ?? schema.oneOf;
  const fromParts = (): string[] =>
    options?.map(below) ?? (schema.allOf ?? []).map(below).filter((type) => type !== "any");
  const types = own.length > 0 ? own : (fromValues ?? fromParts());
  if (types.length === 0) return "any";
  return [...new Set(schema.nullable ? [...types, "null"] : types)].join(" or ");
}
