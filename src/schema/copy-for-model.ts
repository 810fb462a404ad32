import { shorten } from "../base/text.js";
import type { JsonSchema, Subschema } from "../protocol/catalog.js";
import { DECLARATION_LIMITS } from "../protocol/limits.js";
import { mapSubschemas, PROPERTY_NAME } from "./check-schema.js";
import type { RawSchema } from "./emit-json-schema.js";
import { mergeAllOf } from "./merge-all-of.js";
import type { FullSchema, SchemaReader } from "./schema-reader.js";
import { inlineReferences, NESTS_AGAIN, simplifySchema } from "./simplify-schema.js";

const SUBSCHEMA_KEYWORDS = [
  "properties",
  "additionalProperties",
  "items",
  "anyOf",
  "oneOf",
  "allOf",
] as const;

/** How much a copy says of each value. */
interface Detail {
  /** Characters of a description or a title. */
  text: number;
  /** Values of an `enum`. */
  values: number;
}

const FULL: Detail = { text: DECLARATION_LIMITS.schemaText, values: Infinity };
const TERSE: Detail = { text: 80, values: 50 };
const BARE: Detail = { text: 0, values: 20 };

/** Of an `enum` that is too long to show. */
const SAMPLE_VALUES = 5;

/**
 * A schema as a declaration may have it, in about `characters` at most. What doesn't fit loses its
 * prose first, and then its deepest levels. The copy accepts all that the original does.
 */
export function copyForModel(
  schema: FullSchema,
  reader: SchemaReader,
  characters: number,
): JsonSchema {
  const root: RawSchema = { ...schema, $defs: reader.definitions };
  const { schemaLevels } = DECLARATION_LIMITS;
  const sizeOf = (copy: JsonSchema): number => JSON.stringify(copy).length;
  const isExact = reader.hasOnlyOurKeywords;

  // A level at a time, so that no attempt is much larger than one that fitted.
  let best = { inlined: inlineReferences(root, 1, 1).simple.schema, levels: 1 };
  for (let levels = 2; levels <= schemaLevels; levels++) {
    const attempt = inlineReferences(root, 1, levels);
    const inlined = attempt.simple.schema;
    // The names of the first level are the least that is of any use.
    const room = levels === 2 ? DECLARATION_LIMITS.schema : characters;
    if (sizeOf(inlined) > room && sizeOf(trim(inlined, levels, BARE, isExact)) > room) break;
    best = { inlined, levels };
    if (attempt.levels > levels) continue;

    const isRecursive = JSON.stringify(inlined).includes(NESTS_AGAIN);
    best = { inlined: isRecursive ? simplifySchema(root).schema : inlined, levels: schemaLevels };
    break;
  }
  for (const detail of [FULL, TERSE]) {
    const copy = trim(best.inlined, best.levels, detail, isExact);
    if (sizeOf(copy) <= characters) return copy;
  }
  return trim(best.inlined, best.levels, BARE, isExact);
}

/** `isExact` says whether inlining kept all of the original's rules. */
function trim(root: JsonSchema, mostLevels: number, detail: Detail, isExact: boolean): JsonSchema {
  let cuts = 0;

  function visit(schema: JsonSchema, level: number): JsonSchema {
    const { description = "", title, ...rules } = schema;
    const cutsBefore = cuts;
    const copy = mapSubschemas(rules, (sub) =>
      typeof sub === "boolean" || level === mostLevels ? sub : visit(sub, level + 1),
    );
    // Options that have lost rules may overlap, and `oneOf` would then refuse a valid value.
    if (copy.oneOf && (cuts > cutsBefore || !isExact)) {
      copy.anyOf ??= copy.oneOf;
      delete copy.oneOf;
    }
    const notes = [
      ...(level === mostLevels ? takeOutSubschemas(copy) : takeOutRefusedNames(copy)),
      ...takeOutLongEnum(copy, detail),
      ...(description === NESTS_AGAIN ? [NESTS_AGAIN] : []),
    ];
    cuts += notes.length;
    if (copy.type === undefined) delete copy.type;

    const note = notes.join(" ");
    const room = Math.max(0, Math.min(detail.text, FULL.text - (note ? note.length + 1 : 0)));
    const prose = description === NESTS_AGAIN ? "" : shorten(description, room);
    const text = shorten(`${prose} ${note}`.trim(), FULL.text);
    if (text) copy.description = text;
    if (title && detail.text > 0) copy.title = shorten(title, detail.text);
    return mergeAllOf(copy);
  }

  return visit(root, 1);
}

// Each function that takes something out returns what to say of it in words.

function takeOutLongEnum(schema: JsonSchema, detail: Detail): string[] {
  const values = schema.enum ?? [];
  if (values.length <= detail.values) return [];
  delete schema.enum;
  const sample = JSON.stringify(values.slice(0, SAMPLE_VALUES));
  return [`One of ${values.length} values, such as ${sample}.`];
}

function takeOutSubschemas(schema: JsonSchema): string[] {
  const present = SUBSCHEMA_KEYWORDS.filter((keyword) => schema[keyword] !== undefined);
  for (const keyword of present) delete schema[keyword];
  return present.length > 0 ? ["Its parts aren't shown."] : [];
}

/** Vendors refuse a name such as `@type` under `properties`. */
function takeOutRefusedNames(schema: JsonSchema): string[] {
  const entries = Object.entries(schema.properties ?? {});
  const refused = entries.filter(([name]) => !PROPERTY_NAME.test(name));
  if (refused.length === 0) return [];
  schema.properties = Object.fromEntries(entries.filter(([name]) => PROPERTY_NAME.test(name)));
  delete schema.additionalProperties;
  const listed = refused.map(([name, rule]) => `${JSON.stringify(name)}${inBrief(rule)}`);
  return [`Further properties: ${listed.join(", ")}.`];
}

function inBrief(schema: Subschema): string {
  if (typeof schema === "boolean") return "";
  const kind = schema.enum ? JSON.stringify(schema.enum) : [schema.type ?? []].flat().join(" or ");
  const facts = [kind, shorten(schema.description ?? "", TERSE.text)].filter(Boolean);
  return facts.length > 0 ? ` (${facts.join(": ")})` : "";
}
