// Writes dist/. With --quick it leaves out the type declarations and keeps what is already there.
import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { buildConsole } from "./build-console.js";
import { buildSandbox } from "./build-sandbox.js";
import { buildScriptThread } from "./build-script-thread.js";
import { compactStyles } from "./compact-styles.js";
import { dropIndentation } from "./drop-indentation.js";
import { licenceNotices } from "./licence-notices.js";
import { loadedAfter } from "./loaded-after.js";
import { markdownStandIns } from "./markdown-stand-ins.js";

const quick = process.argv.includes("--quick");
if (!quick) rmSync("dist", { recursive: true, force: true });

await buildSandbox();
await buildScriptThread();

// One module per source file, so that an app's bundler keeps only what the app uses.
// What runs inside a worker is already in its source, and the console has a bundle of its own.
await build({
  entryPoints: readdirSync("src", { recursive: true })
    .filter(
      (file) =>
        file.endsWith(".ts") &&
        !/\.(test|d)\.ts$|^(console|sandbox.(guest|worker))[\\/]/.test(file) &&
        !/^server.tools.(script-thread|prepare-script)\.ts$/.test(file),
    )
    .map((file) => `src/${file}`),
  plugins: [compactStyles, loadedAfter(), dropIndentation],
  outbase: "src",
  outdir: "dist",
  format: "esm",
  target: "es2022",
});
copyFileSync("src/sandbox/worker-source.js", "dist/sandbox/worker-source.js");
copyFileSync(
  "src/server/tools/script-thread-source.js",
  "dist/server/tools/script-thread-source.js",
);
chmodSync("dist/cli/main.js", 0o755);

// The Markdown parser is bundled here, so that an app's bundler gets it with its stand-ins.
await build({
  entryPoints: ["src/element/markdown/parser.ts"],
  outfile: "dist/element/markdown/parser.js",
  bundle: true,
  plugins: [markdownStandIns],
  external: ["lit"],
  format: "esm",
  target: "es2022",
});

// What the server hands to pages that have no build step.
const { metafile } = await build({
  plugins: [
    compactStyles,
    loadedAfter({
      "client/parts/runtime": "element/define",
      "openapi/from-open-api": "client/parts/runtime",
      "openapi/upgrade-swagger": "element/define",
      "page-control/forms/register-forms": "element/define",
      "page-control/register-page-control": "element/define",
    }),
    markdownStandIns,
    dropIndentation,
  ],
  metafile: true,
  entryPoints: {
    pagehand: "src/element/standalone.ts",
    "pagehand-zod": "src/element/zod.ts",
    "pagehand-openapi": "src/openapi/index.ts",
    "pagehand-page": "src/page-control/index.ts",
  },
  outdir: "dist/browser",
  chunkNames: "pagehand-[name]-[hash]",
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: "es2022",
});

const bundled = [...Object.keys(metafile.inputs), ...(await buildConsole())];
writeFileSync("dist/licences.txt", `${licenceNotices(".", bundled)}\n`);

if (!quick) {
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--emitDeclarationOnly"], {
    stdio: "inherit",
  });
  for (const folder of ["guest", "worker"]) rmSync(`dist/sandbox/${folder}`, { recursive: true });
  rmSync("dist/console", { recursive: true });
  // They are inside the bundled parser. On their own they would import a package that apps lack.
  for (const type of ["js", "d.ts"]) rmSync(`dist/element/markdown/stand-ins.${type}`);
}
