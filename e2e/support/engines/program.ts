import { spawn } from "node:child_process";
import { once } from "node:events";
import { until } from "../until.js";

/** Starts a program in a process group of its own, so that `stop` also ends all that it started. */
export function startProgram(path: string | undefined, args: string[], env = {}) {
  if (!path) throw new Error("A browser is missing. Run node scripts/install-system-packages.js.");
  const child = spawn(path, args, { detached: true, env: { ...process.env, ...env } });
  const exited = once(child, "exit");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (text) => {
      output += text;
    });
  }

  function kill(signal: NodeJS.Signals) {
    try {
      process.kill(-child.pid, signal);
    } catch {
      // The whole group has already ended.
    }
  }
  const abandon = () => kill("SIGKILL");
  process.on("exit", abandon);

  return {
    /** Resolves with the first group of `pattern`, once the program has printed it. */
    async printed(pattern: RegExp) {
      await until(() => pattern.test(output) || child.exitCode !== null).catch(() => {});
      const found = pattern.exec(output);
      if (!found) throw new Error(`${path} didn't start:\n${output}`);
      return found[1];
    },
    async stop(signal: NodeJS.Signals = "SIGKILL") {
      process.off("exit", abandon);
      kill(signal);
      await exited;
    },
  };
}
