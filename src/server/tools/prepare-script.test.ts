import { expect, test } from "vitest";
import { prepareScript } from "./prepare-script.js";

const AsyncFunction = (async () => {}).constructor;
const CALL = `rtcAgent["add-to-cart"]({ id: 7 })`;

async function run(source) {
  const { code, error } = prepareScript(source);
  expect(error).toBeUndefined();
  const calls = [];
  const rtcAgent = { "add-to-cart": async ({ id }) => calls.push(id) && "added" };
  return { result: await AsyncFunction("rtcAgent", code)(rtcAgent), calls };
}

test.each([
  `return await ${CALL};`,
  `await ${CALL}`,
  `const a = 1\n;(await ${CALL}) // done`,
  `\`\`\`js\nreturn ${CALL}\n\`\`\``,
  `\uFEFF\r\n\`\`\`typescript\r\nconst r: string = await ${CALL};\r\nreturn r;\r\n\`\`\`\r\n`,
  `\`\`\`return ${CALL}\`\`\``,
  `~~~\nasync () => ${CALL}\n~~~`,
  `async () => { return ${CALL} };`,
  `(async (rtcAgent) => ${CALL})`,
  `// Adds it\nasync function () { return ${CALL} }`,
  `async function add() { return ${CALL} }`,
  `const add = async () => ${CALL}`,
  `const n = 1\nasync function main(id = 7) { return rtcAgent["add-to-cart"]({ id }) }`,
  `async function main() { return ${CALL} }\nmain();`,
  `async function main() { return ${CALL} }\nconst r = await main(); return r`,
  `(async () => { return ${CALL} })();`,
  `await (async function () { return ${CALL} })()`,
  `export default async function () { return ${CALL} }`,
  `export default async function add() { return ${CALL} }`,
  `export default (async () => add())\nconst add = () => ${CALL}`,
  `export const add = () => ${CALL}\nexport default add;`,
  `export default await ${CALL}`,
  `export async function main() { return ${CALL} }\nexport {}`,
  `import type { A } from "a";\nenum Id { Tea = 7 }\nreturn rtcAgent["add-to-cart"]<A>({ id: Id.Tea as number })`,
  `const text = \`\n\`.length\nif (!text) return\nelse return ${CALL}`,
])("every shape gives the same result: %j", async (source) => {
  expect(await run(source)).toEqual({ result: "added", calls: [7] });
});

test.each([
  `const a = await 1;\nasync function unused() { return ${CALL} }`,
  `const add = () => ${CALL};\nadd`,
])("a function that is merely there isn't called: %j", async (source) => {
  expect((await run(source)).calls).toEqual([]);
});

test.each([
  ["```js\nconst a = 1;\nconst = 2;\n```", /^Line 3: SyntaxError: /],
  ["let a;\r\nlet a;", /^Line 2: SyntaxError: Identifier 'a' has already been declared$/],
  ["[1].map(\n  function (a) {},\n);\nconst = 2;", /^Line 4: SyntaxError: /],
  ["1;\n}); (() => {", /^Line 2: SyntaxError: /],
  ['\nimport fs from "node:fs";', /^Line 2: A script can't import/],
  ['\n\nawait import("a")', /^Line 3: A script can't import/],
  ['export * from "a"', /^Line 1: A script can't import/],
  ["```\n```", /empty/],
  ["x".repeat(100_001), /limit of 100,000 characters/],
  ["[".repeat(50_000), /nests too deeply/],
  [`${"(a = ".repeat(60)}1${") => 1".repeat(60)}`, /nests too deeply/],
])("bad input gets an error that names its cause (%#)", (source, error) => {
  expect(prepareScript(source)).toEqual({ error: expect.stringMatching(error) });
});

test("the script isn't run", () => {
  expect(prepareScript("globalThis.ran = true")).toHaveProperty("code");
  expect(globalThis.ran).toBeUndefined();
});
