import { isObject, type Json, type JsonObject } from "../base/json.js";
import { shorten } from "../base/text.js";
import { compilePattern } from "./compile-pattern.js";
import { findProblems, problemAt } from "./find-problems.js";
import type { FullSchema, FullSubschema, SchemaReader } from "./schema-reader.js";

const OPTIONS_EXPLAINED = 5;
const REASON_CHARACTERS = 200;

/**
 * Checks a value against a whole schema, with its references and the keywords that a declaration
 * lacks. This only goes down into subschemas: the rules for a single value are `findProblems`'s.
 */
export function findAllProblems(
  root: Json,
  rootSchema: FullSchema,
  reader: SchemaReader,
): string[] {
  /** By reference and path. Without it, nested unions would take exponential time. */
  const known = new Map<string, string[]>();

  function check(value: Json, schema: FullSubschema, path: string[]): string[] {
    if (typeof schema === "boolean") return findProblems(value, schema, path);
    if (value === null && schema.nullable) return [];
    const { properties, additionalProperties, items, allOf, anyOf, oneOf, ...ownRules } = schema;
    const problems = new Set([
      ...findProblems(value, ownRules, path),
      ...(schema.$ref ? checkReference(value, schema.$ref, path) : []),
      ...checkCombinations(value, schema, path),
      ...(Array.isArray(value) ? checkItems(value, schema, path) : []),
      ...(isObject(value) ? checkProperties(value, schema, path) : []),
    ]);
    return [...problems];
  }

  function fits(value: Json, schema: FullSubschema, path: string[]): boolean {
    return check(value, schema, path).length === 0;
  }

  function checkReference(value: Json, ref: string, path: string[]): string[] {
    const key = JSON.stringify([ref, path]);
    if (!known.has(key)) {
      // A parent may list the children that extend it. Coming back to it for one value adds no rule.
      known.set(key, []);
      known.set(key, check(value, reader.resolve(ref), path));
    }
    return known.get(key) ?? [];
  }

  function* checkCombinations(value: Json, schema: FullSchema, path: string[]): Generator<string> {
    for (const part of requiredParts(value, schema, path)) yield* check(value, part, path);
    if (schema.not !== undefined && fits(value, schema.not, path)) {
      yield problemAt(path, 'is ruled out by its schema\'s "not"');
    }
    for (const keyword of ["anyOf", "oneOf"] as const) {
      const results = schema[keyword]?.map((option) => check(value, option, path));
      if (!results) continue;
      const matches = results.filter((problems) => problems.length === 0).length;
      if (matches === 0) yield problemAt(path, explainUnion(results));
      if (matches > 1 && keyword === "oneOf")
        yield problemAt(path, "must fit only one of its alternatives");
    }
  }

  /** The other schemas that this very value has to fit. */
  function requiredParts(value: Json, schema: FullSchema, path: string[]): FullSubschema[] {
    const parts = [...(schema.allOf ?? [])];
    if (schema.if !== undefined) {
      const branch = fits(value, schema.if, path) ? [schema.if, schema.then] : [schema.else];
      parts.push(...branch.filter((part) => part !== undefined));
    }
    for (const [name, part] of Object.entries(schema.dependentSchemas ?? {})) {
      if (isObject(value) && Object.hasOwn(value, name)) parts.push(part);
    }
    return parts;
  }

  function* checkItems(list: Json[], schema: FullSchema, path: string[]): Generator<string> {
    const { prefixItems = [], items = true, contains } = schema;
    for (const [index, item] of list.entries()) {
      yield* check(item, prefixItems[index] ?? items, [...path, `${index}`]);
    }
    if (contains === undefined) return;
    const { minContains = 1, maxContains = Infinity } = schema;
    const count = list.filter((item, index) => fits(item, contains, [...path, `${index}`])).length;
    const kind = 'items that fit its schema\'s "contains"';
    if (count < minContains) yield problemAt(path, `must have at least ${minContains} ${kind}`);
    if (count > maxContains) yield problemAt(path, `must have at most ${maxContains} ${kind}`);
  }

  function* checkProperties(
    object: JsonObject,
    schema: FullSchema,
    path: string[],
  ): Generator<string> {
    const { minProperties = 0, maxProperties = Infinity } = schema;
    const { propertyNames, unevaluatedProperties } = schema;
    const entries = Object.entries(object);
    if (entries.length < minProperties)
      yield problemAt(path, `must have at least ${minProperties} properties`);
    if (entries.length > maxProperties)
      yield problemAt(path, `must have at most ${maxProperties} properties`);

    for (const [name, item] of entries) {
      const here = [...path, name];
      for (const rule of propertySchemas(schema, name)) yield* check(item, rule, here);
      if (propertyNames !== undefined) yield* check(name, propertyNames, [...here, "(its name)"]);
      if (unevaluatedProperties !== undefined && !evaluates(schema, name, object, path))
        yield* check(item, unevaluatedProperties, here);
    }
  }

  /** Whether the schema, or a part of it that applies to the object, has a rule for a property. */
  function evaluates(start: FullSchema, name: string, object: JsonObject, path: string[]): boolean {
    const applying = new Set<FullSubschema>([start]);
    for (const schema of applying) {
      if (typeof schema === "boolean") continue;
      if (propertySchemas(schema, name).length > 0) return true;
      if (schema !== start && schema.unevaluatedProperties !== undefined) return true;
      if (schema.$ref) applying.add(reader.resolve(schema.$ref));
      for (const part of requiredParts(object, schema, path)) applying.add(part);
      for (const option of [...(schema.anyOf ?? []), ...(schema.oneOf ?? [])]) {
        if (fits(object, option, path)) applying.add(option);
      }
    }
    return false;
  }

  return check(root, rootSchema, []);
}

/** What an object's schema itself says of one property. */
export function propertySchemas(schema: FullSchema, name: string): FullSubschema[] {
  const { properties = {}, patternProperties = {}, additionalProperties } = schema;
  const found = Object.entries(patternProperties)
    .filter(([pattern]) => compilePattern(pattern).test(name))
    .map(([, rule]) => rule);
  if (Object.hasOwn(properties, name)) found.push(properties[name] as FullSubschema);
  return found.length > 0 || additionalProperties === undefined ? found : [additionalProperties];
}

/** Gives the reasons of the options that came nearest. */
function explainUnion(problemsByOption: string[][]): string {
  const reasons = problemsByOption
    .toSorted((a, b) => a.length - b.length)
    .slice(0, OPTIONS_EXPLAINED)
    .map(([first = ""]) => shorten(first, REASON_CHARACTERS));
  return `must fit one of its alternatives (${reasons.join(" | ")})`;
}
