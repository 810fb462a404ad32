import { isObject, type Json, nestsDeeperThan } from "../base/json.js";
import type { Examples, JsonSchema, Subschema } from "../protocol/catalog.js";
import { DECLARATION_LIMITS } from "../protocol/limits.js";
import { isKeyword, mapSubschemas } from "./check-schema.js";
import { type RawSchema, resolveRef } from "./emit-json-schema.js";

/** Libraries spell these out as long patterns too, which cost tokens and tell a model nothing. */
const PLAIN_FORMATS = ["email", "uuid", "date", "date-time", "duration", "ipv4", "ipv6"];

/** References multiply. Once this many characters have been copied, the rest are left open. */
const MOST_COPIED = 1_000_000;

/** A schema takes at least this many characters of the one around it, as in `{},`. */
const SHORTEST_SCHEMA = 3;

/** Stands where recursion is unrolled no further. */
export const NESTS_AGAIN = "Nests in the same shape.";

export interface SimpleSchema {
  schema: JsonSchema;
  examples?: Examples;
}

/**
 * Rewrites any JSON Schema in the keywords that a declaration may use, for the model to read.
 * The result may accept more than the original, which is the one that arguments are checked against.
 * Recursion is unrolled three times, or fewer if that is too large or too deep.
 */
export function simplifySchema(root: RawSchema): SimpleSchema {
  for (let unroll = 3; ; unroll--) {
    const room = unroll === 1 ? DECLARATION_LIMITS.schema : DECLARATION_LIMITS.schema / 5;
    const { simple, levels } = inlineReferences(root, unroll, Infinity, room);
    const fits =
      levels <= DECLARATION_LIMITS.schemaLevels && JSON.stringify(simple.schema).length <= room;
    if (fits || unroll === 1) return simple;
  }
}

/**
 * Copies each `$ref`'s target into its place, at most `unroll` times along any one path. Schemas below
 * `mostLevels` are left empty, and so is the rest once the copy is sure to exceed `mostCharacters`.
 */
export function inlineReferences(
  root: RawSchema,
  unroll: number,
  mostLevels = Infinity,
  mostCharacters = Infinity,
): { simple: SimpleSchema; levels: number } {
  const examples: Examples = {};
  let levels = 0;
  let copied = 0;
  let schemas = 0;

  function visit(raw: unknown, place: string, level: number, refs: string[]): Subschema {
    if (!isObject(raw)) return raw as Subschema;
    levels = Math.max(levels, level);
    if (level > mostLevels || schemas * SHORTEST_SCHEMA > mostCharacters) return {};

    const { $ref, ...own } = raw;
    if (typeof $ref === "string") {
      if (copied > MOST_COPIED) return {};
      const target = resolveRef(root, $ref);
      if (refs.filter((ref) => ref === $ref).length < unroll) {
        copied += 100 + JSON.stringify(target ?? {}).length;
        return visit({ ...target, ...own }, place, level, [...refs, $ref]);
      }
      return { type: target?.type as JsonSchema["type"], description: NESTS_AGAIN };
    }

    // A record's schema is copied for each of its listed keys, which multiplies as references do.
    const keys = listedKeys(own);
    if (keys) {
      copied += keys.length * JSON.stringify(own.additionalProperties ?? {}).length;
      if (copied > MOST_COPIED) return {};
    }

    schemas++;
    const node = inOurKeywords(own);
    const example = exampleOf(node);
    if (example !== undefined && !nestsDeeperThan(example, DECLARATION_LIMITS.schemaLevels)) {
      examples[place] = JSON.parse(JSON.stringify(example));
    }
    const kept = Object.fromEntries(Object.entries(node).filter(([key]) => isKeyword(key)));
    return mapSubschemas(kept, (sub, below) => visit(sub, place + below, level + 1, refs));
  }

  const schema = visit(root, "", 1, ["#"]) as JsonSchema;
  return { simple: { schema, ...(Object.keys(examples).length > 0 && { examples }) }, levels };
}

/** Restates tuples and records with listed keys, and drops rules that tell a model nothing. */
function inOurKeywords(node: RawSchema): RawSchema {
  // Zod gives every integer these bounds.
  if (node.minimum === Number.MIN_SAFE_INTEGER) delete node.minimum;
  if (node.maximum === Number.MAX_SAFE_INTEGER) delete node.maximum;
  if (PLAIN_FORMATS.includes(node.format as string)) delete node.pattern;

  // Without the patterns beside it, this would refuse the properties that they allow.
  if (node.patternProperties) delete node.additionalProperties;

  const keys = listedKeys(node);
  if (keys) {
    node.properties = Object.fromEntries(keys.map((key) => [key, node.additionalProperties ?? {}]));
    node.additionalProperties = false;
  }

  const tuple = (node.prefixItems ?? node.items) as RawSchema[];
  if (Array.isArray(tuple)) {
    const rest = isObject(node.items) ? [node.items] : [];
    const order = tuple.map((item) => item.description ?? item.type ?? "value").join(", ");
    node.description = `${node.description ?? ""} In order: ${order}.`.trim();
    node.items = tuple.length + rest.length > 0 ? { anyOf: [...tuple, ...rest] } : {};
    if (rest.length === 0) node.maxItems ??= tuple.length;
    // The order is lost in `items`, so only an example can show a valid value.
    node.example ??= exampleOf(node) ?? tuple.map(sampleOf);
  }
  return node;
}

/** The only keys that a record may have, if it lists them. */
function listedKeys({ properties, propertyNames }: RawSchema): JsonSchema["enum"] {
  return properties ? undefined : (propertyNames as JsonSchema | undefined)?.enum;
}

function exampleOf({ example, examples }: RawSchema): unknown {
  return example ?? (Array.isArray(examples) ? examples[0] : undefined);
}

/** A plain value for one place of a tuple. */
function sampleOf(item: RawSchema): unknown {
  const { type, minimum, enum: values } = item as JsonSchema;
  const byType: Record<string, Json> = { string: "text", boolean: true, object: {}, array: [] };
  return (
    exampleOf(item) ??
    item.const ??
    values?.[0] ??
    byType[String(type)] ??
    Math.max(minimum ?? 1, 1)
  );
}
