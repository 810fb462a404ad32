// Writes dist/. With --quick it leaves out the type declarations and keeps what is already there.
import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, existsSync, readdirSync, rmSync } from "node:fs";
import { build } from "esbuild";

const quick = process.argv.includes("--quick");
if (!quick) rmSync("dist", { recursive: true, force: true });

const hasSandbox = existsSync("scripts/build-sandbox.js");
if (hasSandbox) await (await import("./build-sandbox.js")).buildSandbox();

// One module per source file, so that an app's bundler keeps only what the app uses.
await build({
  entryPoints: readdirSync("src", { recursive: true })
    .filter((file) => file.endsWith(".ts") && !/\.(test|d)\.ts$/.test(file))
    .map((file) => `src/${file}`),
  outbase: "src",
  outdir: "dist",
  format: "esm",
  target: "es2022",
});
if (hasSandbox) copyFileSync("src/sandbox/worker-source.js", "dist/sandbox/worker-source.js");
if (existsSync("dist/cli/main.js")) chmodSync("dist/cli/main.js", 0o755);

// What the server hands to pages that have no build step.
if (existsSync("src/element/standalone.ts")) {
  await build({
    entryPoints: { pagehand: "src/element/standalone.ts", "pagehand-zod": "src/element/zod.ts" },
    outdir: "dist/browser",
    chunkNames: "pagehand-[name]-[hash]",
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    target: "es2022",
  });
}

if (!quick) {
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--emitDeclarationOnly"], {
    stdio: "inherit",
  });
}
