// Bundles the thread that prepares scripts on the server, as a module that holds it in a string.
// A thread that started from a file would be lost when an app bundles its server.
import { bundle, notices, write } from "./build-sandbox.js";

export async function buildScriptThread() {
  const { code, inputs } = await bundle("src/server/tools/script-thread.ts", { platform: "node" });
  const source = JSON.stringify(`${notices(inputs)}\n${code}`);
  write("src/server/tools/script-thread-source.js", `export const threadSource = ${source};\n`);
}
