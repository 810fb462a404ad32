import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { runCommand } from "./support/command.js";

const folder = mkdtempSync(join(tmpdir(), "pagehand-eval-"));
afterAll(() => rmSync(folder, { recursive: true }));

// As a Python environment is often named. It isn't the file of variables.
mkdirSync(join(folder, ".env"));

const dist = (path) => JSON.stringify(new URL(`../dist/${path}`, import.meta.url).href);

writeFileSync(
  join(folder, "functions.mjs"),
  `import { writeFileSync } from "node:fs";
   import { defineRegistry } from ${dist("index.js")};
   const mark = () => writeFileSync("side-effect", "");
   export const find = { name: "find", description: "Finds", readOnly: true, handler: () => ({ rows: [{ id: "P7" }] }),
     toModelOutput: ({ rows }) => rows[0],
     parameters: { type: "object", properties: { query: { type: "string" } } } };
   export const others = [{ name: "buy", description: "Buys", handler: mark, confirm: mark, hooks: { onStart: mark } }];
   export const registry = defineRegistry({ name: "Shop", groups: [
     { name: "order", functions: [{ name: "cancel", description: "Cancels", handler: mark }] }] });
   export const unrelated = 42;`,
);
writeFileSync(
  join(folder, "config.mjs"),
  `import { call, scriptedModel } from ${dist("testing/index.js")};
   const scripts = {
     "Find red shoes": () => call("find", { query: "Red Shoes " }),
     "Find hats": () => call("find", { query: "caps" }),
     "Buy a café table": ({ step, results }) => step ? call("buy", results[0].result) : call("find"),
     "Cancel order #12": () => call("buy"),
     "Undo it": () => call("buy"),
     "Buy both": () => ({ calls: [{ name: "buy", arguments: { id: "A" } }, { name: "buy", arguments: { id: "B" } }] }),
     Hello: () => "Hi!",
     Thanks: () => call("find"),
   };
   const model = scriptedModel((request) => scripts[request.userText](request));
   const generate = async (request) => ({ ...(await model.generate(request)), usage: { inputTokens: 100, outputTokens: 5 } });
   export default { model: { id: "scripted", generate } };`,
);

const CASES = `functions: ./functions.mjs
cases:
  - request: Find red shoes
    calls: [{ name: find, arguments: { query: { $contains: shoes } } }]
  - request: Find hats
    calls: { name: find, arguments: { query: hats } }
  - request: Buy a café table # after a look-up
    calls: [{ name: buy, arguments: { id: p7, count: { $absent: true } } }]
  - request: "Cancel order #12"
    calls: order.cancel
  - request: Undo it
    calls: [order.cancel]
  - request: Buy both
    calls: [{ name: buy, arguments: { id: { $oneOf: [A, B] } } }, { name: buy, arguments: { id: A } }]
  - request: Hello
    calls: []
  - request: Thanks
    calls: []
`;

async function evaluate(content, ...flags) {
  writeFileSync(join(folder, "cases.yaml"), content);
  const command = runCommand(["eval", "cases.yaml", "--config", "config.mjs", ...flags], {
    cwd: folder,
  });
  return { code: await command.exited, ...command.printed };
}

test("scores functions and arguments, names the confused pairs, and runs nothing with side effects", async () => {
  const { code, stdout, stderr } = await evaluate(CASES, "--json");
  const report = JSON.parse(stdout);
  expect(code).toBe(0);
  expect(
    report.cases.map(({ rightFunctions, rightArguments }) => rightFunctions + rightArguments),
  ).toEqual([2, 1, 2, 0, 0, 2, 2, 0]);
  expect(report).toMatchObject({
    rightFunctions: { right: 5 },
    rightArguments: { share: 0.5, interval: [expect.closeTo(0.215, 3), expect.closeTo(0.785, 3)] },
    confusions: [
      { expected: "order.cancel", called: "buy", count: 2 },
      { expected: null, called: "find", count: 1 },
    ],
    inputTokens: 900,
    outputTokens: 45,
  });
  expect(stderr).toContain("[8/8] WRONG  Thanks");
  expect(existsSync(join(folder, "side-effect"))).toBe(false);
});

test("the threshold decides the exit code, for a file that Windows saved too", async () => {
  const saved = `\ufeff${CASES.replaceAll("\n", "\r\n")}`;
  expect(await evaluate(saved, "--threshold", "50%")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Right arguments +50% \(4 of 8/),
  });
  expect(await evaluate(saved, "--threshold", "0.51")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("below the threshold of 51%"),
  });
});

test("takes JSON, with declarations written in place", async () => {
  const file = {
    functions: [{ name: "buy", description: "Buys" }],
    cases: [{ request: "Undo it", calls: ["buy"] }],
  };
  expect(await evaluate(JSON.stringify(file, null, "\t"), "--threshold", "1")).toMatchObject({
    code: 0,
  });
});

test("says so if a result, an option or a flag would have no effect", async () => {
  writeFileSync(join(folder, "misspelt.mjs"), `export default { modle: "openai:gpt" };`);
  const withResult = `results: { Buy: done }\n${CASES}`;
  const { code, stderr } = await evaluate(withResult, "--config", "misspelt.mjs");
  expect(code).toBe(1);
  expect(stderr).toContain('results has "Buy", but there is no such function');
  expect(stderr).toContain('There is no option "modle"');
  expect((await evaluate(CASES, "--embeddings", "local")).stderr).toContain("unknown option");
});

test.each([
  [
    "a yes for true",
    CASES.replace("$absent: true", "$absent: yes"),
    /\$absent takes true or false/,
  ],
  [
    "a yes in a declaration",
    CASES.replace("./functions.mjs", "{ name: find, description: Finds, readOnly: yes }"),
    /"find": readOnly .*must be true or false/,
  ],
  ["one value for a list", CASES.replace("[A, B]", "A or B"), /\$oneOf takes a list/],
  [
    "a number that YAML would take for a comment",
    CASES.replace('"Cancel order #12"', "Cancel order #12"),
    /line 9: "#12".*quotes/,
  ],
  ["a misspelt key", CASES.replace("calls: []", "call: []"), /line 15: .*"call"/],
  [
    "a function that doesn't exist",
    CASES.replace("calls: []", "calls: none"),
    /"Hello".*no such function/,
  ],
  [
    "a number where text is expected",
    CASES.replace("query: hats", "query: 01234"),
    /query: must be string/,
  ],
  [
    "a module that isn't there",
    CASES.replace("functions.mjs", "gone.mjs"),
    /Can't load.*gone\.mjs/,
  ],
  ["another encoding", Buffer.from(CASES, "latin1"), /Save it as UTF-8/],
  ["nothing", "", /is empty/],
  ["a value left blank", CASES.replace("calls: []", "calls:"), /line 16: .*For none, write \[\]/],
  ["a Markdown fence", `\`\`\`yaml\n${CASES}\`\`\``, /line 1: remove the Markdown fence/],
  ["a no-break space", CASES.replace(": ", ":\u00a0"), /line 1: replace the no-break space/],
])("a file with %s is refused with the cause", async (_, content, message) => {
  expect(await evaluate(content)).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
});
