import { type Json, nestsDeeperThan } from "../../base/json.js";
import type { Examples, JsonSchema, SchemaType, Subschema } from "../../protocol/catalog.js";
import { propertiesOf, typesOf, valuesOf } from "../schema-facts.js";
import { Allowance, OutOfWork } from "./allowance.js";
import { greatest, numberCandidates, stringCandidates, VARIANTS } from "./scalar-candidates.js";
import { propertySchema, SchemaCheck } from "./schema-check.js";

const MAX_STEPS = 300_000;
const MAX_CHARACTERS = 4000;
const MAX_DEPTH = 64;
const TYPES: SchemaType[] = ["string", "number", "boolean", "object", "array", "null"];

/** Which properties an example shows. Those that the author gave an example for count as required. */
export type Fill = "required" | "all";

/** A schema that a value must fit, with its place in the declaration. */
interface Demand<Schema = Subschema> {
  schema: Schema;
  pointer: string;
}

/**
 * A value that passes `schema`, made of the author's `examples` where they pass. Undefined when
 * none was found with a bounded amount of work, or the value would be too long to show.
 */
export function exampleValue(
  schema: JsonSchema,
  examples: Examples | undefined,
  fill: Fill,
): Json | undefined {
  const first = (search: ExampleSearch): Json | undefined => {
    try {
      return search.values([{ schema, pointer: "" }], 0).next().value;
    } catch (error) {
      if (error instanceof OutOfWork) return undefined;
      throw error;
    }
  };
  const value = first(new ExampleSearch(examples ?? {}, fill));
  if (value !== undefined || (!examples && fill === "required")) return value;
  // An optional property may have used up the work.
  return first(new ExampleSearch({}, "required"));
}

/** Proposes values lazily, best first, and lets through only those that pass validation. */
class ExampleSearch {
  readonly #check = new SchemaCheck(new Allowance(MAX_STEPS));
  readonly #examples: Map<string, Json>;
  readonly #fill: Fill;

  constructor(examples: Examples, fill: Fill) {
    this.#examples = new Map(Object.entries(examples));
    this.#fill = fill;
  }

  /** Different values that meet every demand. */
  *values(demands: Demand[], depth: number): Generator<Json, undefined> {
    const schemas = demands.map((demand) => demand.schema);
    const seen = new Set<string>();
    for (const value of this.#candidates([], demands, depth)) {
      if (nestsDeeperThan(value, MAX_DEPTH)) continue;
      const text = JSON.stringify(value);
      this.#check.allowance.spend(text.length);
      if (text.length > MAX_CHARACTERS || seen.has(text)) continue;
      seen.add(text);
      if (this.#check.passes(value, schemas)) yield value;
    }
  }

  /** Takes on `added` and its `allOf` parts, then tries each option of each union in turn. */
  *#candidates(
    taken: Demand<JsonSchema>[],
    added: Demand[],
    depth: number,
    openUnions: Demand[][] = [],
  ): Generator<Json> {
    if (depth > MAX_DEPTH) return;
    const demands = [...taken];
    const unions = [...openUnions];
    const queue = [...added];
    for (const { schema, pointer } of queue) {
      this.#check.allowance.spend(10 + taken.length + openUnions.length);
      if (schema === false) return;
      const example = this.#examples.get(pointer);
      if (example !== undefined) yield example;
      if (schema === true) continue;
      demands.push({ schema, pointer });
      if (schema.default !== undefined && schema.default !== null) yield schema.default;
      for (const keyword of ["allOf", "anyOf", "oneOf"] as const) {
        const parts = schema[keyword]?.map((part, index) => ({
          schema: part,
          pointer: `${pointer}/${keyword}/${index}`,
        }));
        this.#check.allowance.spend(parts?.length ?? 0);
        if (parts && keyword === "allOf") queue.push(...parts);
        else if (parts) unions.push(parts);
      }
    }
    const [union, ...others] = unions;
    if (!union) return yield* this.#ownCandidates(demands, depth);
    yield* takeTurns(union.map((option) => this.#candidates(demands, [option], depth + 1, others)));
  }

  *#ownCandidates(demands: Demand<JsonSchema>[], depth: number): Generator<Json> {
    const schemas = demands.map((demand) => demand.schema);
    const listed = schemas.map(valuesOf).find((values) => values !== undefined);
    if (listed) return yield* listed;
    for (const type of possibleTypes(schemas)) {
      if (type === "string") yield* stringCandidates(schemas, this.#check);
      else if (type === "number") yield* numberCandidates(schemas);
      else if (type === "boolean") yield* [true, false];
      else if (type === "object") yield* this.#objects(demands, depth + 1);
      else if (type === "array") yield* this.#arrays(demands, depth + 1);
      else yield null;
    }
  }

  *#arrays(demands: Demand<JsonSchema>[], depth: number): Generator<Json> {
    const schemas = demands.map((demand) => demand.schema);
    const length = Math.max(1, greatest(schemas, "minItems"));
    if (length > MAX_CHARACTERS / 2) return;
    const unique = schemas.some((schema) => schema.uniqueItems);
    const itemDemands = demands.map(({ schema, pointer }) => ({
      schema: schema.items ?? true,
      pointer: `${pointer}/items`,
    }));
    const items: Json[] = [];
    if (!schemas.some((schema) => schema.maxItems === 0)) {
      for (const item of this.values(itemDemands, depth)) {
        items.push(item);
        if (!unique) {
          this.#check.allowance.spend(length * JSON.stringify(item).length);
          yield Array.from({ length }, () => item);
        } else if (items.length >= length) yield items.slice(-length);
        if (items.length >= length + VARIANTS) break;
      }
    }
    yield [];
  }

  *#objects(demands: Demand<JsonSchema>[], depth: number): Generator<Json> {
    const required = new Set(demands.flatMap(({ schema }) => schema.required ?? []));
    const names = new Set(demands.flatMap(({ schema }) => [...propertiesOf(schema).keys()]));
    this.#check.allowance.spend(names.size * demands.length);
    const properties = [...names].map((name) => {
      const own = demands.map(({ schema, pointer }) => ({
        schema: propertySchema(schema, name),
        pointer: `${pointer}/properties/${name.replaceAll("~", "~0").replaceAll("/", "~1")}`,
      }));
      const shown = required.has(name) || this.#fill === "all" || this.#hasExample(own);
      return { name, shown, values: this.values(own, depth) };
    });

    const entries = new Map<string, Json>();
    for (const { name, values } of properties.filter((property) => property.shown)) {
      const { value } = values.next();
      if (value !== undefined) entries.set(name, value);
      else if (required.has(name)) return;
    }
    yield Object.fromEntries(entries);
    yield Object.fromEntries([...entries].filter(([name]) => required.has(name)));
    yield* takeTurns(
      properties.map(function* ({ name, values }) {
        for (const value of values) yield Object.fromEntries([...entries, [name, value]]);
      }),
    );
  }

  #hasExample(demands: Demand[]): boolean {
    this.#check.allowance.spend(Math.ceil((this.#examples.size * demands.length) / 10));
    const places = [...this.#examples.keys()];
    return demands.some(({ pointer }) =>
      places.some((place) => place === pointer || place.startsWith(`${pointer}/`)),
    );
  }
}

/** The types that every schema allows, those that one of them names or implies first. */
function possibleTypes(schemas: JsonSchema[]): SchemaType[] {
  const named = (schema: JsonSchema): SchemaType[] =>
    typesOf(schema).map((type) => (type === "integer" ? "number" : type));
  return [
    ...new Set([...schemas.flatMap(named).filter((type) => type !== "null"), ...TYPES]),
  ].filter((type) =>
    schemas.every((schema) => schema.type === undefined || named(schema).includes(type)),
  );
}

/** One value from each source in turn, so that a fruitless source doesn't starve the others. */
function* takeTurns(sources: Iterator<Json>[]): Generator<Json> {
  const live = new Set(sources);
  while (live.size > 0) {
    for (const source of live) {
      const next = source.next();
      if (next.done) live.delete(source);
      else yield next.value;
    }
  }
}
