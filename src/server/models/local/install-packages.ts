import { exec } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { SetupError } from "./setup-error.js";

/** Makes a folder with the given packages in it, by their names and versions. None of their scripts runs. */
export async function installPackages(
  folder: string,
  dependencies: Record<string, string>,
  signal: AbortSignal,
): Promise<void> {
  await mkdir(folder);
  await writeFile(join(folder, "package.json"), JSON.stringify({ type: "module", dependencies }));
  // Through a shell, because npm is a batch file on Windows. The command is a constant.
  const command = "npm install --prefix . --omit=optional --ignore-scripts --no-audit --no-fund";
  await promisify(exec)(command, { cwd: folder, signal }).catch((cause: unknown) => {
    const [name] = Object.keys(dependencies);
    throw new SetupError(`npm could not install ${name}, which runs it.`, { cause });
  });
}
