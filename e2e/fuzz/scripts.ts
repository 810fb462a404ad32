import assert from "node:assert/strict";
import fc from "fast-check";
import { prepareScript } from "../../src/server/tools/prepare-script.js";
import { type Properties, textOf } from "./inputs.js";

const AsyncFunction = (async () => {}).constructor as (body: string) => () => Promise<unknown>;

const TOKENS = [
  ...["export ", "default ", "async ", "function ", "const ", "class ", "return ", "await ", "if "],
  ...["main", "a", "1", "()", "{}", "{", "}", "=>", "=", ";", ",", "\n", "// c", "/* default */"],
  ...[": number", " as any", "`", "'use strict'", "```", "type T = 1", "function main() {}"],
];

/** `@` stands where TypeScript has a type. */
const STATEMENTS = [
  "n += 1",
  "var b@ = n * 2; n = b",
  "if (n % 2) n += 3; else { n *= 5 }",
  "for (let i@ = 0; i < 2; i++) { if (i) continue; n += 7 }",
  "outer: for (const x of [1, 2]) { for (;;) { n += x; continue outer } }",
  "switch (n % 2) { case 0: let c@ = 1; n += c; default: n++ }",
  "try { throw n } catch (e) { n = e + 1 } finally { n *= 2 }",
  "n = await (async (x@) => { return x + 1 })(n)",
  "do n++; while (n % 3)",
  "n += `a\nb`.length",
  "{ class A { x@ = 2; m() { return this.x } } n += new A().m() }",
];

/** The ways in which a model says what a script's result is. */
const SHAPES = [
  (body: string) => `${body}\nreturn n`,
  (body: string) => `${body}\nn // the result`,
  (body: string) => `\`\`\`ts\n${body}\nreturn n\n\`\`\``,
  (body: string) => `async function main() {\n${body}\nreturn n }`,
  (body: string) => `export default async () => {\n${body}\nreturn n }`,
  (body: string) => `async function () {\n${body}\nreturn n }`,
  (body: string) => `${body}\nexport default (n)`,
];

export const SCRIPTS: Properties = {
  "a prepared script gives what the same JavaScript does, in every shape": fc.asyncProperty(
    fc.array(fc.constantFrom(...STATEMENTS), { maxLength: 6 }),
    fc.constantFrom("\n", ";\r\n", " // c\n"),
    fc.constantFrom(...SHAPES),
    async (statements, separator, shape) => {
      const body = ["let n@ = 1", ...statements].join(separator);
      const prepared = prepareScript(shape(body.replaceAll("@", ": number")));
      assert("code" in prepared, JSON.stringify(prepared));
      const expected = await AsyncFunction(`${body.replaceAll("@", "")}\nreturn n`)();
      assert.equal(await AsyncFunction(prepared.code)(), expected);
    },
  ),

  "any text is refused with a reason, or becomes a function's valid body": fc.property(
    textOf(TOKENS, 7),
    (source) => {
      const prepared = prepareScript(source);
      if ("code" in prepared) AsyncFunction(prepared.code);
      else assert.match(prepared.error, /^(Line \d+: |SyntaxError: |The script is empty)/);
    },
  ),
};
