import type { JsonSchema, Subschema } from "../protocol/catalog.js";
import { canonical } from "./find-problems.js";
import { ANNOTATIONS } from "./schema-reader.js";

/** Writes an `allOf` as one schema where that means the same, since one is far easier to read. */
export function mergeAllOf(schema: JsonSchema): JsonSchema {
  const { allOf, nullable, ...rules } = schema;
  if (!allOf) return schema;
  let merged: Subschema | undefined = rules;
  for (const part of allOf) merged = merged === undefined ? undefined : merge(merged, part);
  if (typeof merged !== "object") return schema;
  return nullable ? { ...merged, nullable } : merged;
}

/** One schema for the values that fit both, or undefined if their keywords conflict. */
function merge(first: Subschema, second: Subschema): Subschema | undefined {
  if (typeof first === "boolean") return first && second;
  if (typeof second === "boolean") return second && first;
  if (saysNothing(first) || saysNothing(second)) return { ...second, ...first };
  // These depend on what stands beside them.
  const limitsOthers = ({ additionalProperties = true }: JsonSchema): boolean =>
    additionalProperties !== true;
  if (limitsOthers(first) || limitsOthers(second) || first.nullable !== second.nullable)
    return undefined;

  const merged: Record<string, unknown> = { ...second, ...first };
  for (const keyword of Object.keys(first) as (keyof JsonSchema)[]) {
    if (second[keyword] === undefined || ANNOTATIONS.includes(keyword)) continue;
    merged[keyword] = mergeKeyword(keyword, first, second);
    if (merged[keyword] === undefined) return undefined;
  }
  return merged;
}

function saysNothing(schema: JsonSchema): boolean {
  return Object.keys(schema).every((keyword) => ANNOTATIONS.includes(keyword));
}

function mergeKeyword(keyword: keyof JsonSchema, first: JsonSchema, second: JsonSchema): unknown {
  if (keyword === "required") return [...new Set([first.required, second.required].flat())];
  if (keyword === "enum") {
    const allowed = new Set(second.enum?.map(canonical));
    return first.enum?.filter((value) => allowed.has(canonical(value)));
  }
  if (keyword === "properties") {
    const properties = new Map(Object.entries(first.properties ?? {}));
    for (const [name, rule] of Object.entries(second.properties ?? {})) {
      const both = merge(properties.get(name) ?? true, rule);
      if (both === undefined) return undefined;
      properties.set(name, both);
    }
    return Object.fromEntries(properties);
  }
  const isSame = JSON.stringify(first[keyword]) === JSON.stringify(second[keyword]);
  return isSame ? first[keyword] : undefined;
}
