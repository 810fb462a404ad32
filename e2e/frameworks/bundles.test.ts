import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import * as react from "pagehand/react";
import * as vue from "pagehand/vue";
import { createElement } from "react";
import { renderToString } from "react-dom/server";
import { expect, test } from "vitest";
import { pagehandFromSource } from "../support/site.js";

/** The source files in a bundle of `contents`, lazy chunks included. */
async function sourcesOf(contents) {
  const { metafile } = await build({
    stdin: { contents, resolveDir: fileURLToPath(new URL("../..", import.meta.url)) },
    plugins: [pagehandFromSource],
    external: ["react", "react-dom", "vue"],
    bundle: true,
    write: false,
    metafile: true,
    format: "esm",
  });
  return Object.keys(metafile.inputs).join("\n");
}

test.each(["pagehand/react", "pagehand/vue"])(
  "%s brings neither zod nor the inspector",
  async (entry) => {
    const sources = await sourcesOf(`export * from "${entry}";`);
    expect(sources).toContain("src/element/agent-element.ts");
    expect(sources).not.toMatch(/node_modules\/zod|src\/devtools/);
  },
);

test.each(["pagehand", "pagehand/element"])("%s doesn't bring the inspector", async (entry) => {
  const sources = await sourcesOf(`export * from "${entry}";`);
  expect(sources).toContain("src/client/agent-client.ts");
  expect(sources).not.toContain("src/devtools");
});

// Vite's production build empties such a module otherwise, and that part of the chat stays blank.
test("a module that is fetched for what it sets up is among the package's sideEffects", () => {
  const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
  const fetched = readdirSync(new URL("../../src/element", import.meta.url), { recursive: true })
    .filter((path) => path.endsWith(".ts"))
    .flatMap((path) =>
      Array.from(read(`src/element/${path}`).matchAll(/import\("(\..+?)\.js"\)/g), ([, target]) =>
        posix.join("element", path, "..", target),
      ),
    );
  const callsAtTopLevel = (name) => /^[\w.]+\(/m.test(read(`src/${name}.ts`));
  const entries = fetched.filter(callsAtTopLevel).map((name) => `./*/${name}.*`);
  expect(entries).toContain("./*/element/conversation/conversation-parts.*");
  expect(JSON.parse(read("package.json")).sideEffects).toEqual(expect.arrayContaining(entries));
});

test("both entries export the same names", () => {
  expect(Object.keys(react).sort()).toEqual(Object.keys(vue).sort());
});

test("a component outside a provider says what is missing", () => {
  expect(() => renderToString(createElement(react.AgentChat))).toThrow("<AgentProvider>");
});
