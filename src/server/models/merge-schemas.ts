import { propertiesOf, valuesOf } from "../../catalog/schema-facts.js";
import type { JsonSchema, Subschema } from "../../protocol/catalog.js";

/**
 * Folds `allOf` into the schema that holds it. Where two parts set one keyword the first wins, so
 * the result may allow more than the original. `false` means that nothing is allowed.
 */
export function mergeAllOf(schema: Subschema): JsonSchema | false {
  if (typeof schema === "boolean") return schema && {};
  if (!schema.allOf) return schema;
  const { allOf, ...own } = schema;
  const parts = [own, ...allOf.map(mergeAllOf)];
  if (!parts.every((part) => part !== false)) return false;

  const merged: JsonSchema = Object.assign({}, ...parts.toReversed());
  const properties = groupProperties(parts);
  if (properties.length > 0) {
    merged.properties = Object.fromEntries(properties.map(([name, allOf]) => [name, { allOf }]));
  }
  if (merged.required) merged.required = [...new Set(parts.flatMap((part) => part.required ?? []))];
  return merged;
}

/** One object with the properties of all the branches, and a note on which go together. */
export function mergeUnion(schema: JsonSchema): JsonSchema {
  const { anyOf, oneOf, ...own } = schema;
  const branches = [...(anyOf ?? []), ...(oneOf ?? [])]
    .map(mergeAllOf)
    .filter((branch) => branch !== false)
    .filter((branch) => [branch.type ?? "object"].flat().includes("object"))
    .map(mergeUnion);
  if (branches.length === 0) return own;

  const offered = groupProperties(branches).map(([name, choices]) => [name, anyOfThese(choices)]);
  const alwaysRequired = (branches[0]?.required ?? []).filter((name) =>
    branches.every((branch) => branch.required?.includes(name)),
  );
  const note = `Give the fields of one of these forms: ${branches.map(describeForm).join(" or ")}.`;
  return {
    ...own,
    description: own.description ? `${own.description} ${note}` : note,
    properties: { ...Object.fromEntries(offered), ...own.properties },
    required: [...new Set([...(own.required ?? []), ...alwaysRequired])],
  };
}

function groupProperties(schemas: JsonSchema[]): [string, Subschema[]][] {
  const groups = new Map<string, Subschema[]>();
  for (const [name, property] of schemas.flatMap(({ properties = {} }) =>
    Object.entries(properties),
  )) {
    const group = groups.get(name) ?? [];
    group.push(property);
    groups.set(name, group);
  }
  return [...groups];
}

function anyOfThese(choices: Subschema[]): Subschema {
  const distinct = [...new Map(choices.map((choice) => [JSON.stringify(choice), choice])).values()];
  return distinct.length === 1 ? { allOf: distinct } : { anyOf: distinct };
}

/** Such as `{kind: "card", number, name?}`. */
function describeForm(form: JsonSchema): string {
  const { required = [], description } = form;
  const fields = [...propertiesOf(form)].map(([name, property]) => {
    const values = valuesOf(mergeAllOf(property) || {});
    const label = required.includes(name) ? name : `${name}?`;
    return values ? `${label}: ${values.map((value) => JSON.stringify(value)).join(" | ")}` : label;
  });
  return `{${fields.join(", ")}}${description ? ` (${description})` : ""}`;
}
