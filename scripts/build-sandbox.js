// Bundles the script worker twice over: as a module that holds it in a string, which any bundler
// can carry, and as a file for apps to host themselves.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { licenceNotices } from "./licence-notices.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const WASM = "node_modules/@jitl/quickjs-ng-wasmfile-release-sync/dist/emscripten-module.wasm";

export async function buildSandbox() {
  const guest = await bundle("src/sandbox/guest/main.ts", { globalName: "guest" });
  const worker = await bundle("src/sandbox/worker/main.ts", {
    define: {
      GUEST_SOURCE: JSON.stringify(guest.code),
      WASM_BASE64: JSON.stringify(readFileSync(join(root, WASM), "base64")),
      // Emscripten would look for its wasm file there, but is handed the compiled module.
      "import.meta.url": '""',
    },
  });
  // Inside the string, the notices survive an app's minifier.
  const source = `${notices([...guest.inputs, ...worker.inputs])}\n${worker.code}`;
  write("src/sandbox/worker-source.js", `export const workerSource = ${JSON.stringify(source)};\n`);
  write("dist/browser/pagehand-worker.js", source);
}

export async function bundle(entry, options) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    format: "iife",
    target: "es2022",
    ...options,
  });
  return { code: outputFiles[0].text, inputs: Object.keys(metafile.inputs) };
}

export function notices(inputs) {
  return `/*! Pagehand's script worker (MIT). It bundles:\n\n${licenceNotices(root, inputs)}\n*/`;
}

/** Through a rename, so that a test or a dev server never reads half a file. */
export function write(file, text) {
  const path = join(root, file);
  const draft = `${path}.${process.pid}.tmp`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(draft, text);
  renameSync(draft, path);
}
