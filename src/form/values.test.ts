import fc from "fast-check";
import { expect, test } from "vitest";
import { fieldProblem } from "./field-problem.js";
import { formFields } from "./fields.js";
import { fieldValue, formValues, withText } from "./values.js";

const SCHEMAS = [
  true,
  { type: "string" },
  { type: "string", format: "date" },
  { type: "integer" },
  { type: ["string", "number", "null"] },
  { type: "boolean" },
  { enum: ["a", 1, null] },
  { type: "array", items: { type: "string" } },
  { type: "array", items: { type: "number" } },
  { type: "array", items: { enum: ["a", "b"] } },
  { type: "object", properties: { a: { type: "string" } } },
];

const oddValue = fc.oneof(
  fc.jsonValue({ maxDepth: 3 }),
  fc.constantFrom("", " a ", "17", "a\r\nb", "2027-02-30", ["a", ""], ["a\nb"], ["a", "a"], []),
);

test("an unedited form gives back exactly what it was given, and shows each value truly", () => {
  const entry = fc.tuple(fc.constantFrom(...SCHEMAS), oddValue, fc.boolean());
  const form = fc.property(entry, fc.constantFrom("a", "", "__proto__"), (parts, name) => {
    const [property, value, technical] = parts;
    const values = JSON.parse(JSON.stringify({ [name]: value }));
    const before = JSON.stringify(values);
    const fields = formFields({ properties: { [name]: property } }, values, { technical });
    let draft = {};
    for (const field of fields) draft = withText(withText(draft, field, "typo"), field, field.text);
    expect(JSON.stringify(formValues(fields, values, draft))).toBe(before);

    for (const field of fields.filter(({ text, kind }) => text !== "" && kind !== "json")) {
      const given = field.path.reduce((object, key) => object[key], values);
      expect(fieldValue(field, field.text)).toEqual(given);
    }
  });
  fc.assert(form, { seed: 1, numRuns: 2_000 });
});

const ORDER = {
  properties: {
    quantity: { type: "integer", minimum: 1, maximum: 9 },
    ids: { type: "array", items: { type: "integer" } },
    to: { properties: { city: { type: "string" }, zip: { type: "string", pattern: "^\\d+$" } } },
    note: { type: "string" },
  },
  required: ["quantity"],
};
const GIVEN = {
  extra: [{}],
  note: "a\r\nb",
  quantity: 1,
  ids: [1, 2],
  to: { city: "Oslo", zip: "0150" },
};
const fields = formFields(ORDER, GIVEN);
const fieldAt = (path) => fields.find((field) => field.path.join(".") === path);

test("an edit changes only its own field", () => {
  let draft = withText({}, fieldAt("ids"), " 2\n\n30\n");
  draft = withText(draft, fieldAt("to.city"), "");
  expect(formValues(fields, GIVEN, draft)).toEqual({ ...GIVEN, ids: [2, 30], to: { zip: "0150" } });
});

test("a text with Windows line ends shows as text, and keeps them through an edit", () => {
  const note = fieldAt("note");
  expect(note).toMatchObject({ kind: "text", text: "a\nb" });
  expect(formValues(fields, GIVEN, withText({}, note, "a\nb\nc")).note).toBe("a\r\nb\r\nc");
});

test("a number is shown with the language's mark, so a changed digit changes only that", () => {
  const given = { weight: 1.234 };
  const [weight] = formFields({}, given, { decimalMark: "," });
  expect(weight.text).toBe("1,234");
  expect(formValues([weight], given, withText({}, weight, "1,235"))).toEqual({ weight: 1.235 });
});

test.each([
  ["quantity", "", { kind: "required" }],
  ["quantity", "1.5", { kind: "integer" }],
  ["quantity", "10", { kind: "maximum", limit: 9 }],
  ["quantity", "9", undefined],
  ["ids", "1\nx", { kind: "number" }],
  ["ids", "9007199254740993", { kind: "number" }],
  ["to.zip", "N1", { kind: "format" }],
  ["quantity", "1,200", { kind: "ambiguous", readings: { whole: "1200", fraction: "1.2" } }],
  ["ids", "100,200,300", { kind: "number" }],
  ["extra", '"open', { kind: "json" }],
])("%s as %j has the problem %j", (path, text, problem) => {
  const field = fieldAt(path);
  expect(fieldProblem(field, withText({}, field, text))).toEqual(problem);
});
