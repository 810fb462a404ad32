import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { pagehandFromSource } from "../support/site.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** The real server in a process of its own, on one SQLite file. `onPort` is told of each new one. */
export async function startKillableServer(onPort) {
  // Inside node_modules, so that the bundle finds the server's dependencies.
  const cache = here("../../node_modules/.cache");
  mkdirSync(cache, { recursive: true });
  const folder = mkdtempSync(join(cache, "chaos-"));
  writeFileSync(join(folder, "reports"), "");
  await build({
    entryPoints: { server: here("server.ts") },
    outdir: folder,
    outExtension: { ".js": ".mjs" },
    plugins: [pagehandFromSource],
    packages: "external",
    platform: "node",
    format: "esm",
    bundle: true,
    splitting: true,
  });

  const load = () => fork(join(folder, "server.mjs"), [folder], { execArgv: [] });
  let [child, next] = [null, load()];
  async function start() {
    child = next;
    child.send("start");
    const [port] = await Promise.race([once(child, "message"), once(child, "exit")]);
    if (child.exitCode !== null) throw new Error("The server didn't start.");
    onPort(port);
    next = load();
  }
  const kill = async () => child.kill("SIGKILL") && once(child, "exit");

  let restarting = null;
  await start();
  return {
    /** Resolves with whether it was up to be killed. */
    async killAndRestart() {
      if (restarting) return false;
      restarting = kill().then(start);
      await restarting;
      restarting = null;
      return true;
    },
    /** From now on, the model ends this turn with its plan's `secondAnswer`. */
    giveSecondAnswer: (turnName) => writeFileSync(join(folder, turnName), ""),
    reports: () =>
      readFileSync(join(folder, "reports"), "utf8")
        .split("\n")
        .slice(0, -1)
        .map((line) => JSON.parse(line)),
    async close() {
      await restarting;
      next.kill("SIGKILL");
      await kill();
      rmSync(folder, { recursive: true });
    },
  };
}
