import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

const main = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

/** Starts the built `pagehand` command. `output()` is all that it has printed. */
export function runCommand(args, { env = {}, cwd = undefined } = {}) {
  const child = spawn(process.execPath, [main, ...args], { cwd, env: { ...process.env, ...env } });
  const printed = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      printed[name] += text;
    });
  }
  const exited = once(child, "close").then(([code]) => code);
  return {
    child,
    exited,
    printed,
    output: () => printed.stdout + printed.stderr,
    kill(signal = "SIGTERM") {
      child.kill(signal);
      return exited;
    },
  };
}

/** Starts `pagehand serve`, on a free port unless told, and resolves once it listens. */
export async function startServe(args, options = {}) {
  const command = runCommand(["serve", "--port", "0", ...args], options);
  const url = await new Promise((resolve, reject) => {
    command.child.stderr.on("data", () => {
      const found = /listening on (\S+)\n/.exec(command.printed.stderr);
      if (found) resolve(found[1]);
    });
    command.exited.then(() => reject(new Error(command.output())));
  });
  return { ...command, url, port: Number(new URL(url).port) };
}
