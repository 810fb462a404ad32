// Inputs that once failed. Those that were slow are so long that the slow way would never finish.
import { expect, test } from "vitest";
import { findProblems } from "../../src/schema/find-problems.js";
import { splitFrontMatter } from "../../src/server/help/front-matter.js";
import { addCallFragment } from "../../src/server/models/compatible/add-call-fragment.js";
import { ThinkTagReader } from "../../src/server/models/think-tag-reader.js";
import { readCases } from "./files.js";

test("front matter whose draft field is an object is no draft, whatever its keys", () => {
  const { facts, body } = splitFrontMatter("---\ndraft: {toString}\n---\nBody");
  expect([facts.isDraft, body]).toEqual([false, "Body"]);
});

test("a case file with a star before a word says where, and to use quotes", () => {
  expect(() => readCases("functions: []\ncases:\n  - request: *urgent\n    calls: []")).toThrow(
    /cases\.yaml, line 3: "\*urgent" .* Put the text in quotes/,
  );
});

test("an answer that starts with a million blanks keeps them", () => {
  const reader = new ThinkTagReader();
  for (let count = 0; count < 1e6; count++) reader.read(" ");
  expect(reader.read("Hi")).toHaveLength(1e6 + 2);
});

test("a long call that is named in every fragment is one call, until its object is whole", () => {
  const calls = [];
  const pieces = ['{"a":[', ...Array(200_000).fill(',{"b":"}\\""}').with(0, "0"), "]}", "{}"];
  for (const piece of pieces)
    addCallFragment(calls, { index: 0, function: { name: "f", arguments: piece } });
  expect(calls.map((call) => JSON.parse(call.arguments).a?.length)).toEqual([200_000, undefined]);
});

test("each item of a long array is checked against a long list of values", () => {
  const codes = Array.from({ length: 50_000 }, (_, index) => `code${index}`);
  const problems = findProblems([...codes, "other"], { items: { enum: codes } });
  expect(problems.map((problem) => problem.slice(0, 21))).toEqual(["50000: must be one of"]);
});
