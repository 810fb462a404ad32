import type { Subschema } from "../../protocol/catalog.js";

/** A schema's property names, descriptions and allowed values, the outermost first. */
export function schemaWords(root: Subschema | undefined): string {
  const words: unknown[] = [];
  const queue = [root];
  for (const schema of queue) {
    if (typeof schema !== "object") continue;
    words.push(schema.title, schema.description, schema.const);
    for (const value of schema.enum ?? []) words.push(value);
    for (const [name, property] of Object.entries(schema.properties ?? {})) {
      words.push(name);
      queue.push(property);
    }
    queue.push(schema.items, schema.additionalProperties);
    for (const part of [schema.anyOf, schema.oneOf, schema.allOf].flat()) queue.push(part);
  }
  return words.filter((word) => typeof word === "string").join(" ");
}
