import { isObject } from "../base/json.js";
import { shorten } from "../base/text.js";
import type { JsonSchema } from "../protocol/catalog.js";
import { isKeyword, KEYWORDS } from "./check-schema.js";
import { compilePattern } from "./compile-pattern.js";
import { type RawSchema, resolveRef } from "./emit-json-schema.js";

type WithSubschemas = "properties" | "additionalProperties" | "items" | "anyOf" | "oneOf" | "allOf";

/** A schema with every rule of its original, spelled as draft 2020-12 does, and no annotations but ours. */
export interface FullSchema extends Omit<JsonSchema, WithSubschemas> {
  /** A key of the reader's `definitions`. */
  $ref?: string;
  allOf?: FullSubschema[];
  anyOf?: FullSubschema[];
  oneOf?: FullSubschema[];
  not?: FullSubschema;
  if?: FullSubschema;
  then?: FullSubschema;
  else?: FullSubschema;
  properties?: Record<string, FullSubschema>;
  patternProperties?: Record<string, FullSubschema>;
  additionalProperties?: FullSubschema;
  unevaluatedProperties?: FullSubschema;
  propertyNames?: FullSubschema;
  dependentSchemas?: Record<string, FullSubschema>;
  minProperties?: number;
  maxProperties?: number;
  prefixItems?: FullSubschema[];
  items?: FullSubschema;
  contains?: FullSubschema;
  minContains?: number;
  maxContains?: number;
}

export type FullSubschema = FullSchema | boolean;

const HOLDS_ONE = [
  "not",
  "if",
  "then",
  "else",
  "additionalProperties",
  "unevaluatedProperties",
  "propertyNames",
  "items",
  "contains",
];
const HOLDS_LIST = ["allOf", "anyOf", "oneOf", "prefixItems"];
const HOLDS_NAMED = ["properties", "patternProperties", "dependentSchemas"];
const COUNTS = ["minProperties", "maxProperties", "minContains", "maxContains"];

/** Keywords that say nothing of what is valid. */
export const ANNOTATIONS = ["description", "title", "default"];

/** Rules that nothing here enforces. To drop them would let invalid arguments through. */
export const UNSUPPORTED_KEYWORDS = ["$dynamicRef", "$recursiveRef", "unevaluatedItems"];

export interface ReaderOptions {
  /** Rewrites each schema before it is read, for a dialect such as OpenAPI's. */
  adapt?(schema: RawSchema): RawSchema;
  /**
   * For a schema whose owner checks values too. A reference that leads nowhere, or a keyword that
   * can't be checked, then accepts any value and isn't an error.
   */
  isForgiving?: boolean;
}

/** What a local `$ref` points to. Throws, naming `place`, for one that is remote or dangling. */
export function followReference(document: RawSchema, ref: string, place: string): unknown {
  const named = `The reference "${shorten(ref, 200)}" at ${place}`;
  if (!ref.startsWith("#")) {
    throw new Error(`${named} is in another document. Bundle the documents into one.`);
  }
  const isPointer = ref === "#" || ref.startsWith("#/");
  const target: unknown = isPointer
    ? (resolveRef(document, ref) ?? resolveRef(document, percentDecoded(ref)))
    : undefined;
  if (isObject(target) || typeof target === "boolean") return target;
  throw new Error(`${named} points to nothing.`);
}

function percentDecoded(ref: string): string {
  try {
    return decodeURIComponent(ref);
  } catch {
    return ref;
  }
}

/**
 * Reads the schemas of one document, whatever their draft. A schema that is used in several places is
 * read into `definitions`, so the work is linear even where inlining would be exponential.
 */
export class SchemaReader {
  readonly #document: RawSchema;
  readonly #options: ReaderOptions;
  readonly #seen = new Set<object>();
  readonly #references = new Map<object, string>();
  readonly #unread: { raw: RawSchema; key: string; place: string }[] = [];
  /** By the last part of a reference: `#/$defs/3` is `definitions[3]`. */
  readonly definitions: Record<string, FullSchema> = {};
  /** Whether all that was read has only the keywords that a declaration may use. */
  hasOnlyOurKeywords = true;

  constructor(document: RawSchema, options: ReaderOptions = {}) {
    this.#document = document;
    this.#options = options;
  }

  /** Returns a reference to the schema. Errors name places from `place` down. */
  read(raw: RawSchema, place: string): FullSchema {
    const reference = this.#refer(raw, place);
    // From a list, since a long chain of references would overflow the stack.
    for (let next = this.#unread.pop(); next; next = this.#unread.pop()) {
      this.definitions[next.key] = this.#readKeywords(next.raw, next.place);
    }
    return reference;
  }

  resolve(ref: string): FullSchema {
    return this.definitions[ref.slice(ref.lastIndexOf("/") + 1)] ?? {};
  }

  #refer(raw: RawSchema, place: string): FullSchema {
    let key = this.#references.get(raw);
    if (key === undefined) {
      key = String(this.#references.size);
      this.#references.set(raw, key);
      this.#unread.push({ raw, key, place });
    }
    return { $ref: `#/$defs/${key}` };
  }

  #readSubschema(raw: unknown, place: string): FullSubschema {
    if (typeof raw === "boolean") return raw;
    if (raw === null || raw === undefined) return true;
    if (!isObject(raw)) throw new Error(`Expected a schema at ${place}.`);
    // YAML's aliases and dereferenced documents use one object in many places, and even inside itself.
    if (this.#seen.has(raw)) return this.#refer(raw, place);
    this.#seen.add(raw);
    return this.#readKeywords(raw, place);
  }

  #readKeywords(given: RawSchema, place: string): FullSchema {
    const { $ref, ...raw } = inNewestDraft(this.#options.adapt?.(given) ?? given);
    const schema: RawSchema = {};
    for (const [keyword, value] of Object.entries(raw)) {
      const read = this.#readKeyword(keyword, value, place);
      if (read === undefined) continue;
      schema[keyword] = read;
      if (!isKeyword(keyword)) this.hasOnlyOurKeywords = false;
    }
    const { allOf = [], ...own } = schema as FullSchema;
    const parts = typeof $ref === "string" ? [this.#readReference($ref, place), ...allOf] : allOf;
    return withParts(own, parts);
  }

  #readReference(ref: string, place: string): FullSubschema {
    try {
      const target = followReference(this.#document, ref, place);
      return isObject(target) ? this.#refer(target, ref) : Boolean(target);
    } catch (error) {
      if (this.#options.isForgiving) return true;
      throw error;
    }
  }

  /** Undefined for a keyword that only annotates. */
  #readKeyword(keyword: string, value: unknown, place: string): unknown {
    const here = `${place}/${keyword}`;
    function refuse(problem: string): never {
      throw new Error(`"${keyword}" at ${place} ${problem}.`);
    }

    if (value === undefined) return undefined;
    if (UNSUPPORTED_KEYWORDS.includes(keyword) && !this.#options.isForgiving)
      refuse("can't be checked. Say it another way");
    if (isKeyword(keyword) && !KEYWORDS[keyword].test(value)) {
      if (ANNOTATIONS.includes(keyword)) return undefined;
      refuse(`must be ${KEYWORDS[keyword].expected}`);
    }
    if (keyword === "pattern" && !compiles(value as string)) refuse("isn't valid in JavaScript");
    if (HOLDS_ONE.includes(keyword)) return this.#readSubschema(value, here);
    if (HOLDS_LIST.includes(keyword)) {
      if (!Array.isArray(value)) refuse("must be a list of schemas");
      return value.map((item, index) => this.#readSubschema(item, `${here}/${index}`));
    }
    if (HOLDS_NAMED.includes(keyword)) {
      if (!isObject(value)) refuse("must be an object");
      if (keyword === "patternProperties" && !Object.keys(value).every(compiles))
        refuse("has a pattern that isn't valid in JavaScript");
      return Object.fromEntries(
        Object.entries(value).map(([name, item]) => [
          name,
          this.#readSubschema(item, `${here}/${name}`),
        ]),
      );
    }
    return isKeyword(keyword) || COUNTS.includes(keyword) ? value : undefined;
  }
}

/**
 * Joins a schema's own keywords and the parts that it must also fit. A lone part with nothing but a
 * note beside it needs no `allOf`, which would cost the model's copy a level.
 */
function withParts(own: FullSchema, parts: FullSubschema[]): FullSchema {
  const [only] = parts;
  if (only === undefined) return own;
  const onlyNotes = Object.keys(own).every(
    (key) => ANNOTATIONS.includes(key) || key === "nullable",
  );
  if (parts.length > 1 || !onlyNotes || only === false) return { ...own, allOf: parts };
  return only === true ? own : { ...only, ...own };
}

/** Restates what drafts 4 to 7 and OpenAPI 3.0 spell differently. */
function inNewestDraft(given: RawSchema): RawSchema {
  const { dependencies, dependentRequired, additionalItems, ...schema } = given;
  for (const [exclusive, bound] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ] as const) {
    if (schema[exclusive] === false) delete schema[exclusive];
    if (schema[exclusive] !== true) continue;
    schema[exclusive] = schema[bound];
    delete schema[bound];
  }
  if (Array.isArray(schema.items)) {
    schema.prefixItems = schema.items;
    schema.items = additionalItems;
  }
  // Spelled out, since the model's copy takes a tuple to end unless it says what may follow.
  const { prefixItems, items = true, maxItems = Infinity } = schema;
  if (Array.isArray(prefixItems) && items === true && Number(maxItems) > prefixItems.length)
    schema.items = {};
  const needs = Object.entries({ ...Object(dependencies), ...Object(dependentRequired) });
  if (needs.length > 0) {
    const asSchemas = needs.map(([name, need]) => [
      name,
      Array.isArray(need) ? { required: need } : need,
    ]);
    const dependentSchemas = Object.fromEntries(asSchemas);
    if (schema.dependentSchemas) schema.allOf = [schema.allOf ?? [], { dependentSchemas }].flat();
    else schema.dependentSchemas = dependentSchemas;
  }
  return schema;
}

export function compiles(pattern: string): boolean {
  try {
    compilePattern(pattern);
    return true;
  } catch {
    return false;
  }
}
