import { isObject, type Json, type JsonObject, nestsDeeperThan } from "../base/json.js";
import type { Examples, JsonSchema, Subschema } from "../protocol/catalog.js";
import { VALUE_LEVELS } from "../protocol/limits.js";
import { mapSubschemas } from "../schema/check-schema.js";
import { findProblems } from "../schema/find-problems.js";
import { plainNumber, plainString } from "./plain-values.js";
import { propertiesOf, typesOf, valuesOf } from "./schema-facts.js";

/** Lists inside lists multiply, so a list that must be longer than this is left as a placeholder. */
const MOST_ITEMS = 5;
const MOST_CHARACTERS = 4000;

/** A check costs about the value's length times the schema's. Past this sum, nothing more passes. */
const MOST_CHECKING = 5_000_000;

/** Which properties an example shows. Those that the author gave an example for count as required. */
export type Fill = "required" | "all";

export interface Example {
  value: Json;
  /** The places whose values may break their rules, such as `lines[].sku`. The root is "". */
  placeholders: string[];
}

/** A schema, its `pointer` among the declaration's examples, and its `path` as a reader knows it. */
interface Place {
  schema: Subschema;
  pointer: string;
  path: string;
}

/**
 * A value to show for `schema`. Each part is the author's example or default if that is valid, and
 * else a plain value of the right type. Nothing searches for a valid value: a plain one that isn't
 * known to be valid is listed as a placeholder.
 */
export function exampleValue(
  schema: JsonSchema,
  examples: Examples | undefined,
  fill: Fill,
): Example {
  return new ExampleWriter(examples ?? {}, fill).write({ schema, pointer: "", path: "" });
}

class ExampleWriter {
  readonly #examples: Map<string, Json>;
  /** The pointers that have an example at or below them. */
  readonly #leadToExamples = new Set<string>();
  readonly #fill: Fill;
  #checking = 0;

  constructor(examples: Examples, fill: Fill) {
    this.#examples = new Map(Object.entries(examples));
    this.#fill = fill;
    for (const pointer of this.#examples.keys()) {
      let start = "";
      for (const part of pointer.split("/", VALUE_LEVELS).slice(1)) {
        start += `/${part}`;
        this.#leadToExamples.add(start);
      }
    }
  }

  write({ schema: subschema, pointer, path }: Place): Example {
    if (subschema === false) return { value: null, placeholders: [path] };
    const schema = subschema === true ? {} : subschema;
    const authors = [this.#examples.get(pointer), schema.default ?? undefined];
    for (const value of [...authors, ...(valuesOf(schema)?.slice(0, MOST_ITEMS) ?? [])]) {
      if (value !== undefined && this.#passes(value, schema)) return { value, placeholders: [] };
    }

    const made = this.#make(schema, pointer, path);
    if (made.placeholders.length > 0) return made;
    const hasUncheckedPattern = typeof made.value === "string" && hasPattern(schema);
    const isValid = !hasUncheckedPattern && this.#passes(made.value, schema);
    return isValid ? made : { value: made.value, placeholders: [path] };
  }

  /** The schema's own value, merged with those of its `allOf` parts and of a union's first option. */
  #make(schema: JsonSchema, pointer: string, path: string): Example {
    const parts = (schema.allOf ?? []).map((part, index) =>
      this.write({ schema: part, pointer: `${pointer}/allOf/${index}`, path }),
    );
    for (const keyword of ["anyOf", "oneOf"] as const) {
      const options = schema[keyword] ?? [];
      const index = Math.max(options.findIndex(isMoreThanNull), 0);
      const option = options[index];
      if (option === undefined) continue;
      parts.push(this.write({ schema: option, pointer: `${pointer}/${keyword}/${index}`, path }));
    }
    if (parts.length === 0 || typesOf(schema).length > 0) {
      parts.unshift(this.#ofOwnType(schema, pointer, path));
    }

    const objects = parts.filter(({ value }) => isObject(value));
    if (objects.length === 0) return parts[0] as Example;
    return {
      value: Object.fromEntries(
        objects.flatMap(({ value }) => Object.entries(value as JsonObject)),
      ),
      placeholders: objects.flatMap(({ placeholders }) => placeholders),
    };
  }

  #ofOwnType(schema: JsonSchema, pointer: string, path: string): Example {
    const types = typesOf(schema);
    const type = types.find((one) => one !== "null") ?? types[0] ?? "string";
    if (type === "object") return this.#object(schema, pointer, path);
    if (type === "array") return this.#array(schema, pointer, path);
    if (type === "string") return { value: plainString(schema), placeholders: [] };
    if (type === "boolean") return { value: true, placeholders: [] };
    return { value: type === "null" ? null : plainNumber(schema), placeholders: [] };
  }

  #object(schema: JsonSchema, pointer: string, path: string): Example {
    const required = new Set(schema.required);
    const entries: [string, Json][] = [];
    const placeholders: string[] = [];
    for (const [name, property] of propertiesOf(schema)) {
      const place = {
        schema: property,
        pointer: `${pointer}/properties/${name}`,
        path: path ? `${path}.${name}` : name,
      };
      const isShown =
        this.#fill === "all" || required.has(name) || this.#leadToExamples.has(place.pointer);
      if (!isShown) continue;
      const example = this.write(place);
      entries.push([name, example.value]);
      placeholders.push(...example.placeholders);
    }
    return { value: Object.fromEntries(entries), placeholders };
  }

  #array(schema: JsonSchema, pointer: string, path: string): Example {
    const { items = true, minItems = 0, maxItems = Infinity } = schema;
    if (maxItems === 0 || items === false) return { value: [], placeholders: [] };
    const item = this.write({ schema: items, pointer: `${pointer}/items`, path: `${path}[]` });
    const mayRepeat =
      minItems <= MOST_ITEMS && minItems * JSON.stringify(item.value).length <= MOST_CHARACTERS;
    const length = mayRepeat ? Math.max(minItems, 1) : 1;
    const placeholders = length < minItems ? [path, ...item.placeholders] : item.placeholders;
    return { value: Array.from({ length }, () => item.value), placeholders };
  }

  /** Patterns aren't checked: they come from a page, and one could stall the server for good. */
  #passes(value: Json, schema: JsonSchema): boolean {
    if (this.#checking > MOST_CHECKING || nestsDeeperThan(value, VALUE_LEVELS)) return false;
    const { length } = JSON.stringify(value);
    if (length > MOST_CHARACTERS) return false;
    this.#checking += length * JSON.stringify(schema).length;
    if (this.#checking > MOST_CHECKING) return false;
    return findProblems(value, withoutPatterns(schema)).length === 0;
  }
}

function isMoreThanNull(option: Subschema): boolean {
  return typeof option === "boolean" ? option : option.type !== "null";
}

function hasPattern(schema: Subschema): boolean {
  if (typeof schema === "boolean") return false;
  const parts = [schema.allOf, schema.anyOf, schema.oneOf].flatMap((list) => list ?? []);
  return schema.pattern !== undefined || parts.some(hasPattern);
}

function withoutPatterns(schema: Subschema): Subschema {
  if (typeof schema === "boolean") return schema;
  return mapSubschemas({ ...schema, pattern: undefined }, withoutPatterns);
}
