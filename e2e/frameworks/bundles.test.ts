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

test("both entries export the same names", () => {
  expect(Object.keys(react).sort()).toEqual(Object.keys(vue).sort());
});

test("a component outside a provider says what is missing", () => {
  expect(() => renderToString(createElement(react.AgentChat))).toThrow("<AgentProvider>");
});
