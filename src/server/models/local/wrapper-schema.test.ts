import { expect, test } from "vitest";
import { shapeOfParameters } from "./shape.js";
import { dropAbsent, toWrapperSchema } from "./wrapper-schema.js";

const string = { type: "string" };
const shapeWith = (value) => shapeOfParameters({ properties: { value }, required: ["value"] });

test.each([
  ["a format", { type: "string", format: "email" }, string],
  ["anyOf", { anyOf: [string, { const: 1 }] }, { oneOf: [string, { enum: [1] }] }],
  ["nullable", { ...string, nullable: true }, { oneOf: [string, { type: "null" }] }],
  [
    "a free object",
    { type: "object", additionalProperties: string },
    { type: "object", additionalProperties: string },
  ],
  [
    "allOf and an optional property",
    { allOf: [{ properties: { a: string }, required: ["a"] }, { properties: { b: string } }] },
    { type: "object", properties: { a: string, b: { oneOf: [{ type: "null" }, string] } } },
  ],
])("%s is translated to what node-llama-cpp's grammar means by it", (_, schema, expected) => {
  expect(toWrapperSchema(shapeWith(schema)).properties.value).toEqual(expected);
});

test("a function that declares no parameters takes none", () => {
  expect(toWrapperSchema(shapeOfParameters({}))).toEqual({ type: "object", properties: {} });
});

test("nulls are dropped only where they stand for an optional property", () => {
  const needsNote = { properties: { note: { ...string, nullable: true } }, required: ["note"] };
  const mayNote = { properties: { id: string, note: string } };
  const shape = shapeWith({ type: "array", items: { anyOf: [needsNote, mayNote] } });
  expect(dropAbsent({ value: [{ note: null }, { id: "a", note: null }] }, shape)).toEqual({
    value: [{ note: null }, { id: "a" }],
  });
});
