import { spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parse as parseJs } from "acorn";
import { expect, onTestFinished, test } from "vitest";
import { compileScript, parse } from "vue/compiler-sfc";
import { parse as parseYaml } from "yaml";

const root = fileURLToPath(new URL("../..", import.meta.url));
const manual = [
  "README.md",
  ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`),
].filter((path) => path.endsWith(".md"));
const read = (path) => readFileSync(join(root, path), "utf8");

/** Compiles modules as an app would, under `strict` and against the built declarations, and returns the compiler's complaints. */
function compile(modules) {
  mkdirSync(join(root, "test-results"), { recursive: true });
  const folder = mkdtempSync(join(root, "test-results", "types-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, code] of modules) writeFileSync(join(folder, name), code);
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    jsx: "react-jsx",
    module: "preserve",
    moduleDetection: "force",
    target: "es2023",
    types: ["node"],
  };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions }));
  const tsc = join(root, "node_modules/typescript/bin/tsc");
  const { status, stdout } = spawnSync(process.execPath, [tsc, "--pretty", "false"], {
    cwd: folder,
    encoding: "utf8",
  });
  return { status, stdout };
}

test("handlers' parameters are inferred from their schemas", () => {
  expect(compile([["inference.ts", read("e2e/types/inference.ts")]])).toEqual({
    status: 0,
    stdout: "",
  });
});

/** The manual's fenced samples in these languages, as `[file name, code]`. */
function samples(...languages) {
  return manual.flatMap((path) => {
    const text = read(path);
    return Array.from(text.matchAll(/^ *```(\w+)\n(.*?)^ *```/gms))
      .filter(([, language]) => languages.includes(language))
      .map(({ 1: language, 2: code, index }) => {
        // Padded, so that an error's line is the line in the page.
        const padding = "\n".repeat(text.slice(0, index).split("\n").length);
        return [`${path.replace("/", "-")}-${index}.${language}`, padding + code];
      });
  });
}

test("the manual's TypeScript and Vue samples compile", () => {
  // The Next.js guide's files need Next.js, and `npm run test:package` builds them as an app.
  const modules = samples("ts", "tsx").filter(([name]) => !name.startsWith("docs-next.md"));
  const components = samples("vue").map(([filename, source]) => {
    const { descriptor, errors } = parse(source, { filename });
    expect(errors).toEqual([]);
    const { content } = compileScript(descriptor, { id: filename, inlineTemplate: true });
    // The compiler leaves a template's unknown names to be found on the instance at run time.
    expect(content).not.toContain("_ctx.");
    return [`${filename}.ts`, descriptor.scriptSetup.content];
  });
  expect(modules.length).toBeGreaterThan(20);
  expect(components.length).toBeGreaterThan(0);
  expect(compile([...modules, ...components])).toEqual({ status: 0, stdout: "" });
});

/** A sample is a module, or a script that the model might write. */
const JS_SAMPLE = { ecmaVersion: "latest", sourceType: "module", allowReturnOutsideFunction: true };

test.each([
  ["js", (code) => parseJs(code, JS_SAMPLE)],
  ["json", JSON.parse],
  ["yaml", parseYaml],
])("the manual's %s samples parse", (language, parseSample) => {
  expect(samples(language).length).toBeGreaterThan(0);
  for (const [name, code] of samples(language)) expect(() => parseSample(code), name).not.toThrow();
});

test("the manual's links lead somewhere", () => {
  const slug = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  const broken = manual.flatMap((path) =>
    Array.from(
      read(path)
        .replace(/```.*?```|`.*?`/gs, "")
        .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g),
    ).flatMap(([link, file, anchor]) => {
      const target = file ? join(path, "..", file) : path;
      if (!existsSync(join(root, target))) return `${path} ${link}`;
      const headings =
        anchor && Array.from(read(target).matchAll(/^#+ (.+)/gm), ([, heading]) => slug(heading));
      return anchor && !headings.includes(anchor) ? `${path} ${link}` : [];
    }),
  );
  expect(broken).toEqual([]);
});
