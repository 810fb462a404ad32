// The parts of an OpenAPI 3 document that are read here. Real documents break these types in small
// ways, so whatever reads an operation runs where an error costs only that operation.
import { isObject } from "../base/json.js";
import type { RawSchema } from "../schema/emit-json-schema.js";
import { followReference } from "../schema/schema-reader.js";

export interface ApiDocument extends RawSchema {
  info?: { title?: unknown; summary?: unknown; description?: unknown };
  servers?: Server[];
  tags?: { name: string; description?: unknown }[];
  paths?: Record<string, PathItem>;
  components?: { securitySchemes?: Record<string, { type?: string; in?: string; name?: string }> };
}

export interface Server {
  url: string;
  variables?: Record<string, { default?: unknown }>;
}

/** Its operations are under their methods' names. */
export interface PathItem extends Record<string, unknown> {
  servers?: Server[];
  parameters?: Parameter[];
}

export interface OperationObject {
  operationId?: unknown;
  summary?: unknown;
  description?: unknown;
  deprecated?: boolean;
  tags?: unknown;
  servers?: Server[];
  parameters?: Parameter[];
  requestBody?: { description?: string; required?: boolean; content?: Content };
  responses?: Record<string, { description?: unknown; content?: Content }>;
}

/** How a value is written as text. */
export interface Style {
  style?: string;
  explode?: boolean;
  allowReserved?: boolean;
}

export interface Parameter extends Style {
  name: string;
  in: string;
  description?: string;
  required?: boolean;
  schema?: RawSchema;
  content?: Content;
}

/** By media type. */
export type Content = Record<string, MediaType | null>;

export interface MediaType {
  schema?: RawSchema;
  encoding?: Record<string, Style & { contentType?: string }>;
}

/** Follows `$ref`s to the object that they stand for. What is written beside one counts first. */
export function dereference<Value>(document: RawSchema, value: Value, place: string): Value {
  const followed = new Set<string>();
  let current: unknown = value;
  while (isObject(current) && typeof current.$ref === "string") {
    const { $ref, ...beside } = current;
    if (followed.has($ref)) throw new Error(`The reference "${$ref}" at ${place} leads to itself.`);
    followed.add($ref);
    current = { ...Object(followReference(document, $ref, place)), ...beside };
  }
  return current as Value;
}

export function isJsonType(mediaType: string): boolean {
  return /[/+]json\s*(;|$)/i.test(mediaType);
}

export function isTextType(mediaType: string): boolean {
  return /^text\/|^application\/([\w.-]+\+)?(xml|yaml|x-yaml|x-ndjson|jsonl|graphql)\s*(;|$)/i.test(
    mediaType,
  );
}

/** A description or title, which a careless document may give as anything. */
export function textOf(value: unknown): string {
  return typeof value === "string" ? value.trim() : "";
}
