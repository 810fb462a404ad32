import { expect, test } from "vitest";
import { callGrammar } from "./call-grammar.js";

/** A grammar with no recursion is a regular expression. */
function toRegExp(grammar) {
  const rules = Object.fromEntries(grammar.split("\n").map((line) => line.split(" ::= ")));
  const expand = (name) =>
    rules[name].replace(
      /"((?:\\.|[^"\\])*)"|(\[(?:\\.|[^\]\\])*\]|\{.*?\})|(\w+)| /g,
      (_, text, set, rule) => {
        if (text === undefined) return set ?? (rule ? `(${expand(rule)})` : "");
        return `(${JSON.parse(`"${text}"`).replace(/\W/g, "\\$&")})`;
      },
    );
  return new RegExp(`^(${expand("root")})$`);
}

const grammar = toRegExp(
  callGrammar([
    { name: "getCart", parameters: { type: "object" } },
    {
      name: "find",
      parameters: {
        type: "object",
        properties: {
          sort: { enum: ["new", 'a "b" \\'] },
          query: { type: "string", format: "email" },
          ids: { type: "array", items: { anyOf: [{ type: "integer" }, { type: "null" }] } },
        },
        required: ["query"],
      },
    },
  ]),
);

test.each([
  ["getCart", "{}", true],
  ["find", '{"query": "a \\"lamp\\" é"}', true],
  ["find", '{"sort": "a \\"b\\" \\\\", "query": ""}', true],
  ["find", '{"query": "", "ids": [1, null, -20]}', true],
  ["find", "{}", false],
  ["find", '{"sort": "new"}', false],
  ["find", '{"sort": "old", "query": ""}', false],
  ["find", '{"query": "", "ids": [1.5]}', false],
  ["find", '{"query": "a\nb"}', false],
  ["find", '{, "query": ""}', false],
  ["getCart", '{"query": ""}', false],
  ["other", "{}", false],
])("%s(%s) is admitted: %s", (name, args, admitted) => {
  expect(grammar.test(`{"name": "${name}", "arguments": ${args}}\n`)).toBe(admitted);
});
