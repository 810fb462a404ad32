// Which fields a form has for a JSON Schema, and how each one shows its value.
import { isObject, type Json, type JsonObject } from "../base/json.js";
import { foldNull, propertiesOf, typesOf, valuesOf } from "../catalog/schema-facts.js";
import type { JsonSchema, SchemaType, Subschema } from "../protocol/catalog.js";
import { FORMATS } from "../schema/formats.js";
import { type Control, type ControlKind, readText, toText } from "./control-text.js";
import type { DecimalMark } from "./number-text.js";

export interface Field extends Control {
  /** Where its value goes. An object within the values has a field for each of its properties. */
  path: readonly string[];
  /** Names it in a draft. */
  key: string;
  required: boolean;
  schema: JsonSchema;
  /** Whether the values that the form was made for have it. */
  isSet: boolean;
  /** What its control holds at first. */
  text: string;
}

export interface FieldOptions {
  /** For developers: lists, objects, line breaks and `null` are written as JSON. */
  technical?: boolean;
  /** How numbers are written. A point by default. */
  decimalMark?: DecimalMark;
}

/** Deeper objects, and those with more properties, are edited as JSON. */
const MOST_LEVELS = 3;
const MOST_NESTED_FIELDS = 20;

/** A field for each property, and for each of `values` that no property declares. */
export function formFields(
  schema: JsonSchema,
  values: JsonObject,
  options: FieldOptions = {},
  parent: readonly string[] = [],
): Field[] {
  const properties = propertiesOf(schema);
  for (const name of Object.keys(values)) if (!properties.has(name)) properties.set(name, true);

  return [...properties].flatMap(([name, property]) => {
    const own = asSchema(property);
    const path = [...parent, name];
    const value = Object.hasOwn(values, name) ? values[name] : undefined;
    if (!options.technical && path.length < MOST_LEVELS && isSmallObject(value))
      return formFields(own, value, options, path);
    const required = schema.required?.includes(name) ?? false;
    const field = { path, key: JSON.stringify(path), required, schema: own };
    return { ...field, isSet: value !== undefined, ...controlFor(own, value, options) };
  });
}

function asSchema(schema: Subschema | undefined): JsonSchema {
  return typeof schema === "object" ? foldNull(schema) : {};
}

function isSmallObject(value: Json | undefined): value is JsonObject {
  const size = isObject(value) ? Object.keys(value).length : 0;
  return size > 0 && size <= MOST_NESTED_FIELDS;
}

/** The form sends only what it shows, so a value that the usual control can't show gets a JSON one. */
function controlFor(
  schema: JsonSchema,
  value: Json | undefined,
  { technical, decimalMark = "." }: FieldOptions,
): Control & { text: string } {
  const declared = allowedTypes(schema);
  const isGuessed = declared.length === 0 && !technical;
  const types = isGuessed ? typesLike(value) : declared;
  const control = { ...usualControl(schema, types, technical), decimalMark };
  const isEmpty = value === undefined || (value === null && !technical);
  if (isEmpty) return { ...control, text: "" };

  if (control.kind === "text" && !technical && hasWindowsLineEnds(value))
    return { ...control, lineEnd: "\r\n", text: value.replaceAll("\r\n", "\n") };

  const text = toText(control, value);
  const needsEscapes = technical && text.includes("\n");
  if (!needsEscapes && canShow(control, text, value)) return { ...control, text };
  return { ...control, kind: "json", text: JSON.stringify(value, undefined, 2) };
}

function hasWindowsLineEnds(value: Json): value is string {
  return typeof value === "string" && value.includes("\r\n") && !/\r(?!\n)/.test(value);
}

function usualControl(
  schema: JsonSchema,
  types: SchemaType[],
  technical = false,
): Omit<Control, "decimalMark"> {
  const choices = choicesOf(schema, types);
  if (choices.length > 0) return { kind: "choice", types, choices };

  if (!technical && besidesNull(types).join() === "array") {
    const items = asSchema(schema.items);
    const listed = valuesOf(items);
    if (listed) return { kind: "several", types, choices: listed };
    const itemKind = scalarKind(allowedTypes(items));
    if (itemKind === "text") return { kind: "text-lines", types, choices };
    if (itemKind === "number") return { kind: "number-lines", types, choices };
  }
  const kind = scalarKind(types);
  return { kind: kind === "text" && schema.format === "date" ? "date" : kind, types, choices };
}

function scalarKind(types: SchemaType[]): ControlKind {
  const others = besidesNull(types);
  if (others.includes("string")) return others.length === 1 ? "text" : "mixed";
  const isNumber = (type: SchemaType): boolean => type === "number" || type === "integer";
  return others.length > 0 && others.every(isNumber) ? "number" : "json";
}

function besidesNull(types: SchemaType[]): SchemaType[] {
  return types.filter((type) => type !== "null");
}

function allowedTypes(schema: JsonSchema): SchemaType[] {
  const own = typesOf(schema);
  if (own.length > 0) return own;
  const branches = schema.anyOf ?? schema.oneOf ?? [];
  return [...new Set(branches.flatMap((branch) => typesOf(asSchema(branch))))];
}

/** Where the schema names no type, the value keeps the one that it has. */
function typesLike(value: Json | undefined): SchemaType[] {
  const type = typeof value;
  return type === "string" || type === "number" || type === "boolean" ? [type] : [];
}

function choicesOf(schema: JsonSchema, types: SchemaType[]): readonly Json[] {
  const isBoolean = besidesNull(types).join() === "boolean";
  const listed = valuesOf(schema) ?? (isBoolean ? [true, false] : []);
  const lacksNull = listed.length > 0 && types.includes("null") && !listed.includes(null);
  return lacksNull ? [...listed, null] : listed;
}

function canShow(control: Control, text: string, value: Json): boolean {
  const isListed = (item: Json): boolean =>
    control.choices.some((choice) => JSON.stringify(choice) === JSON.stringify(item));
  if (control.kind === "choice") return isListed(value);
  if (control.kind === "several")
    return Array.isArray(value) && value.every(isListed) && new Set(value).size === value.length;
  if (control.kind === "date") return typeof value === "string" && FORMATS.date?.(value) === true;
  // A browser's text field turns a carriage return into a line feed.
  if (text.includes("\r")) return false;
  try {
    return JSON.stringify(readText(control, text)) === JSON.stringify(value);
  } catch {
    return false;
  }
}
