import { isObject, type Json, type JsonObject } from "../../../base/json.js";
import type { Shape } from "./shape.js";

const ANY: JsonObject = {
  oneOf: [
    { type: ["string", "number", "boolean", "null"] },
    { type: "array" },
    { type: "object", additionalProperties: true },
  ],
};

/**
 * In node-llama-cpp's dialect, where every property is required, `anyOf` admits only null and a
 * bare object only `{}`. An optional property becomes nullable; `dropAbsent` undoes that.
 */
export function toWrapperSchema(shape: Shape): JsonObject {
  switch (shape.kind) {
    case "any":
      return ANY;
    case "enum":
      return shape.values.some((value) => typeof value === "object" && value !== null)
        ? ANY
        : { enum: [...shape.values] };
    case "union":
      return { oneOf: shape.options.map(toWrapperSchema) };
    case "array":
      return { type: "array", items: toWrapperSchema(shape.items) };
    case "map":
      return { type: "object", additionalProperties: toWrapperSchema(shape.values) };
    case "object": {
      const properties = shape.fields.map(({ name, shape, required, description }) => {
        const schema = toWrapperSchema(shape);
        const nullable = required ? schema : { oneOf: [{ type: "null" }, schema] };
        return [name, description ? { ...nullable, description } : nullable];
      });
      return { type: "object", properties: Object.fromEntries(properties) };
    }
    default:
      return { type: shape.kind };
  }
}

/** Removes the nulls that stand for optional properties which the model left out. */
export function dropAbsent(value: Json, shape: Shape): Json {
  if (shape.kind === "union") {
    return shape.options
      .filter((option) => fits(value, option))
      .reduce((result, option) => dropAbsent(result, option), value);
  }
  if (Array.isArray(value)) {
    return shape.kind === "array" ? value.map((item) => dropAbsent(item, shape.items)) : value;
  }
  if (!isObject(value) || (shape.kind !== "object" && shape.kind !== "map")) return value;
  const entries = Object.entries(value).flatMap(([name, item]) => {
    if (shape.kind === "map") return [[name, dropAbsent(item, shape.values)]];
    const field = shape.fields.find((one) => one.name === name);
    if (!field) return [[name, item]];
    return item === null && !field.required ? [] : [[name, dropAbsent(item, field.shape)]];
  });
  return Object.fromEntries(entries);
}

/** The grammar writes every field of the option that it took. */
function fits(value: Json, option: Shape): boolean {
  if (option.kind !== "object") return true;
  return (
    isObject(value) &&
    Object.keys(value).length === option.fields.length &&
    option.fields.every(({ name }) => Object.hasOwn(value, name))
  );
}
