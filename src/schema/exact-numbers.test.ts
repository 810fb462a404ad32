import fc from "fast-check";
import { expect, test } from "vitest";
import { calling, callWith, startAgent } from "../../e2e/support/test-agent.js";
import { findChangedNumber } from "./exact-numbers.js";

test.each([
  "9007199254740993",
  "-9007199254740993",
  "9.007199254740993e15",
  "0.1234567890123456789",
  "1e999",
  "1e-999",
  // What is left of a longer id once a vendor's library has parsed and printed it.
  "1234567890123456800",
])("%s reaches no handler, by any route", async (number) => {
  const args = `{"list":[{"id":${number}}]}`;
  const seen = [];
  const handler = (params) => void seen.push(params);
  const { client, model } = startAgent(
    calling(
      ["get", args],
      ["get", JSON.stringify(args)],
      ["onServer", args],
      ["call_function", `{"name":"get","arguments":${args}}`],
      ["call_function", { name: "get", arguments: args }],
    ),
    { tools: [{ name: "onServer", description: "Gets", handler }] },
  );
  client.registerFunction("get", handler, { description: "Gets" });
  await client.sendMessage("Go");
  const refusal = { code: "invalid_arguments", error: expect.stringContaining(number) };
  expect(model.requests[1].results).toMatchObject(Array(5).fill(refusal));
  expect(seen).toEqual([]);
});

test("numbers that survive pass however they are written, and digits in strings are left alone", async () => {
  const text = String.raw`"\\", "a\"9007199254740993"`;
  const [{ result }] = await callWith(
    {},
    `{"a":[9007199254740991,1.50,1E+2,6.02e23,0.0,5e-324,${text}]}`,
  );
  expect(result.a).toEqual([2 ** 53 - 1, 1.5, 100, 6.02e23, 0, 5e-324, "\\", 'a"9007199254740993']);
});

test("nothing that JavaScript itself prints counts as changed", () => {
  fc.assert(
    fc.property(fc.jsonValue(), (value) => findChangedNumber(JSON.stringify(value)) === undefined),
    { seed: 1, numRuns: 1000 },
  );
});
