import assert from "node:assert/strict";
import { Validator } from "@cfworker/json-schema";
import fc from "fast-check";
import type { Json } from "../../src/base/json.js";
import { readDoc } from "../../src/catalog/read-doc.js";
import { signature } from "../../src/catalog/signature.js";
import { fromJsonSchema } from "../../src/openapi/from-json-schema.js";
import { checkDeclaration } from "../../src/schema/check-declaration.js";
import { findProblems } from "../../src/schema/find-problems.js";
import { WHOLE_CHECK } from "../../src/schema/whole-check.js";
import { toPage } from "../../src/server/http/ag-ui/run-input.js";
import { PORTABLE_SCHEMA, simplifyTool } from "../../src/server/models/simplify-tool.js";
import { anyJson, meter, type Properties, unlessRefused } from "./inputs.js";

const plain = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value));

const key = fc.constantFrom("a", "b", "@type");
const leaf = fc.constantFrom<Json>(0, 1, 2.5, "", "a", "ab", null, true);

const value = fc.letrec<{ value: Json }>((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    leaf,
    fc.array(tie("value"), { maxLength: 2 }),
    fc.dictionary(key, tie("value")),
  ),
})).value;

/** With `slip`, a keyword may hold that in place of what it should. */
function schemas(slip?: fc.Arbitrary<Json>): fc.Arbitrary<object> {
  return fc.letrec<{ schema: object }>((tie) => {
    const ends = fc.constantFrom({}, true, false, { type: "string" }, { $ref: "#/$defs/list" });
    const sub = fc.oneof({ maxDepth: 3 }, ends, tie("schema"));
    const list = fc.array(sub, { minLength: 1, maxLength: 2 });
    const named = fc.dictionary(key, sub);
    const count = fc.nat(2);
    const keywords: Record<string, fc.Arbitrary<unknown>> = {
      type: fc.constantFrom("object", "array", "string", "integer", ["number", "null"]),
      enum: fc.uniqueArray(leaf, { minLength: 1, maxLength: 3 }),
      const: leaf,
      required: fc.uniqueArray(key),
      pattern: fc.constant("^a"),
      description: fc.constantFrom("A */ b", "|\n"),
      default: value,
      uniqueItems: fc.boolean(),
      ...{ minimum: count, exclusiveMaximum: count, minLength: count, maxItems: count },
      ...{ items: sub, additionalProperties: sub, propertyNames: sub, not: sub },
      ...{ allOf: list, anyOf: list, oneOf: list, prefixItems: list },
      ...{ properties: named, patternProperties: named },
    };
    const entries = Object.entries(keywords).map(([name, right]) =>
      fc.tuple(fc.constant(name), slip ? fc.oneof(right, right, slip) : right),
    );
    return { schema: fc.array(fc.oneof(...entries), { maxLength: 3 }).map(Object.fromEntries) };
  }).schema;
}

const $defs = { list: { type: "array", items: { $ref: "#/$defs/list" } } };
const asParameters = (v: object) => plain({ type: "object", properties: { v }, $defs });

/** Throws if anything that the server makes of a declaration does. */
function useAsDeclaration(parameters: unknown): void {
  const fn = checkDeclaration({ name: "f", description: "F", parameters });
  const catalog = { apps: [], groups: [], functions: [fn], scenarios: [], scripts: true };
  assert(readDoc(catalog, "f") && signature(fn));
  simplifyTool(fn, PORTABLE_SCHEMA);
}

export const SCHEMAS: Properties = {
  "a converted schema takes just what a general validator does, and its copy at least that":
    fc.property(schemas(), fc.array(value, { minLength: 5, maxLength: 5 }), (schema, values) => {
      const validator = new Validator(asParameters(schema) as object, "2020-12", false);
      const copy = fromJsonSchema(asParameters(schema));
      for (const args of values.map((v) => plain({ v }))) {
        const { valid } = validator.validate(args);
        assert.equal(Object(copy)[WHOLE_CHECK](args).length === 0, valid);
        if (valid) assert.deepEqual(findProblems(args, copy), []);
      }
    }),

  "a faulty schema is refused with its place, or converts to one that the server can use":
    fc.property(schemas(anyJson), (schema) => {
      const copy = unlessRefused(/ at #/, () => fromJsonSchema(asParameters(schema)));
      if (copy) useAsDeclaration(copy);
    }),

  "an AG-UI client's schema is refused by its tool's name, or can be used": fc.asyncProperty(
    schemas(anyJson),
    async (schema) => {
      const tools = [{ name: "f", description: "F", parameters: asParameters(schema) }];
      const input = { threadId: "t", runId: "r", messages: [], context: [], tools };
      await toPage(input, meter)
        .then(({ catalog }) => useAsDeclaration(catalog?.functions[0]?.parameters))
        .catch((error) => assert.match(error.message, /^Function "f": /));
    },
  ),
};
