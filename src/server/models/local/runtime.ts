import { writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { cacheFolder } from "./cache-folder.js";
import { installPackages } from "./install-packages.js";
import type { LlamaModule } from "./llama.js";
import { makeOnce } from "./make-once.js";
import { announce } from "./progress.js";
import { SetupError } from "./setup-error.js";

const PACKAGE = "node-llama-cpp";
const VERSION = "3.21.1";

/** Left to itself, npm would add the CUDA and Vulkan builds too: nine times the size. */
const BINARIES: Record<string, string> = {
  "linux-x64": "linux-x64",
  "linux-arm64": "linux-arm64",
  "darwin-arm64": "mac-arm64-metal",
  "darwin-x64": "mac-x64",
  "win32-x64": "win-x64",
  "win32-arm64": "win-arm64",
};

/** The app's own node-llama-cpp if it has one, or else a copy installed in the cache folder. */
export async function loadRuntime(signal: AbortSignal): Promise<LlamaModule> {
  if (isInstalled()) return importUnbundled(PACKAGE);
  const binary = BINARIES[`${process.platform}-${process.arch}`];
  if (!binary) throw new SetupError(`On this platform, install ${PACKAGE} beside Pagehand.`);
  const folder = join(cacheFolder(), `${PACKAGE}-${VERSION}-${binary}`);
  const make = (draft: string): Promise<void> => {
    announce(`Installing ${PACKAGE}, which runs the local model, in ${folder}. This happens once.`);
    return install(draft, binary, signal);
  };
  await makeOnce(folder, make, signal);
  return importUnbundled(pathToFileURL(join(folder, "index.js")).href);
}

/** The comments keep an app's bundler from looking for a package that may not be installed. */
function importUnbundled(specifier: string): Promise<LlamaModule> {
  return import(/* webpackIgnore: true */ /* @vite-ignore */ specifier);
}

function isInstalled(): boolean {
  try {
    createRequire(import.meta.url).resolve(PACKAGE);
    return true;
  } catch {
    return false;
  }
}

async function install(folder: string, binary: string, signal: AbortSignal): Promise<void> {
  const dependencies = { [PACKAGE]: VERSION, [`@${PACKAGE}/${binary}`]: VERSION };
  await installPackages(folder, dependencies, signal);
  await writeFile(join(folder, "index.js"), `export * from "${PACKAGE}";\n`);
}
