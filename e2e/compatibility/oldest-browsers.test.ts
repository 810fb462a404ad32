// Holds the browser code against MDN's compatibility data, for the versions that the docs promise.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { API } from "typescript/sync";
import { afterAll, beforeAll, expect, it } from "vitest";
import { scriptFeatures, styleFeatures, styleSheets } from "./web-features.js";

const root = fileURLToPath(new URL("../..", import.meta.url));
const data = createRequire(import.meta.url)("@mdn/browser-compat-data");

const OLDEST = { chrome: 120, edge: 120, firefox: 128, safari: 17, safari_ios: 17 };
const ENTRIES = [
  "",
  "element/",
  "react/",
  "vue/",
  "devtools/",
  "webmcp/",
  "page-control/",
  "openapi/",
];

/** What an older browser may lack, and what happens there. */
const OPTIONAL = {
  "css.properties.content-visibility": "A long conversation takes longer to lay out",
  "css.properties.overflow-clip-margin": "Only needed with content-visibility",
  "css.properties.cursor": "iOS has no cursor",
  "css.properties.resize": "Fields can't be resized on iOS anyway",
  "css.properties.scrollbar-width": "Scrollbars have their usual width",
  "css.properties.text-wrap": "The welcome's lines are less even",
  "css.properties.forced-color-adjust": "Safari has no forced colours",
  "css.properties.user-select": "The prefixed property stands beside it",
  "css.selectors.-webkit-progress-bar": "Firefox has -moz-progress-bar",
  "css.selectors.-webkit-progress-value": "Firefox has -moz-progress-bar",
  "css.selectors.-moz-progress-bar": "The others have -webkit-progress-value",
};

const api = new API({ cwd: root });
let project: ReturnType<ReturnType<API["createSnapshot"]>["getProjects"]>[number];
let files: string[];

beforeAll(async () => {
  [project] = api.createSnapshot({ openProjects: [`${root}tsconfig.json`] }).getProjects();
  const { metafile } = await build({
    entryPoints: [
      ...ENTRIES.map((folder) => `src/${folder}index.ts`),
      "src/sandbox/worker/main.ts",
    ],
    absWorkingDir: root,
    packages: "external",
    outdir: "unused",
    bundle: true,
    write: false,
    metafile: true,
    format: "esm",
  });
  files = Object.keys(metafile.inputs).filter((file) => file.endsWith(".ts"));
});
afterAll(() => api.close());

/** The oldest browsers that lack a feature. A key that MDN doesn't have names no feature. */
function lacking(key: string): string[] {
  const support = key.split(".").reduce((node, name) => node?.[name], data)?.__compat?.support;
  if (!support) return [];
  const has = (browser) =>
    [support[browser]].flat().some((entry) => {
      if (entry.flags || entry.prefix || entry.alternative_name) return false;
      const added = Number.parseFloat(String(entry.version_added).replace("≤", ""));
      const removed = Number.parseFloat(entry.version_removed ?? "Infinity");
      return added <= OLDEST[browser] && OLDEST[browser] < removed;
    });
  return Object.keys(OLDEST).filter((browser) => !has(browser));
}

function isOptional(key: string): boolean {
  return Object.keys(OPTIONAL).some((feature) => `${key}.`.startsWith(`${feature}.`));
}

function unsupported(featuresOf: (file: string) => string[]) {
  const used = files.flatMap((file) => featuresOf(root + file).map((key) => ({ file, key })));
  const problems = used
    .filter(({ key }) => !isOptional(key) && lacking(key).length > 0)
    .map(({ file, key }) => `${file}: ${key} is missing in ${lacking(key).join(", ")}`);
  return { keys: used.map(({ key }) => key), problems: [...new Set(problems)] };
}

it("uses no JavaScript API that the oldest browsers lack", () => {
  const { keys, problems } = unsupported((file) => scriptFeatures(project, file));
  expect(problems).toEqual([]);
  expect(keys).toEqual(
    expect.arrayContaining([
      "api.HTMLElement.togglePopover",
      "api.AbortSignal.timeout_static",
      "javascript.builtins.Array.toSorted",
      "api.reportError",
    ]),
  );
});

it("uses no CSS that the oldest browsers lack", () => {
  const { keys, problems } = unsupported((file) =>
    styleSheets(project, file).flatMap(styleFeatures),
  );
  expect(problems).toEqual([]);
  expect(keys).toEqual(expect.arrayContaining(["css.selectors.has", "css.types.color.color-mix"]));
});

it("knows what is too new", () => {
  const features = styleFeatures("p { --text: light-dark(red, blue) }");
  expect(features.flatMap(lacking)).toContain("safari");
  expect(lacking("api.AbortSignal.any_static")).toContain("safari");
});

it("checks the versions that the docs state", () => {
  const { chrome, firefox, safari } = OLDEST;
  expect(readFileSync(`${root}docs/element.md`, "utf8")).toContain(
    `Chrome and Edge ${chrome}, Firefox ${firefox} and Safari ${safari}`,
  );
});
