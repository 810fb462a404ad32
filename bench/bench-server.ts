import { fork } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { fileURLToPath } from "node:url";

const pathOf = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));

export interface BenchServer {
  url: string;
  /** After a full collection. */
  memory(): Promise<NodeJS.MemoryUsage & { peakRss: number }>;
  /** With SIGKILL. */
  kill(): Promise<void>;
}

/** Starts the built `pagehand serve` with the agent of `bench-agent.js`. */
export async function startBenchServer(options: {
  database: string;
  ledgerUrl?: string;
  nodeFlags?: string[];
}): Promise<BenchServer> {
  const config = pathOf("bench-agent.js");
  const flags = ["--port", "0", "--log-level", "error", "--database", options.database];
  const child = fork(pathOf("../dist/cli/main.js"), ["serve", "--config", config, ...flags], {
    cwd: tmpdir(),
    execArgv: ["--expose-gc", ...(options.nodeFlags ?? [])],
    env: { ...process.env, LEDGER_URL: options.ledgerUrl },
    stdio: ["ignore", "inherit", "pipe", "ipc"],
  });
  const abandon = (): boolean => child.kill("SIGKILL");
  process.on("exit", abandon);
  const exited = once(child, "close").then(() => process.off("exit", abandon));

  let printed = "";
  const url = await new Promise<string>((resolve, reject) => {
    child.stderr?.on("data", (text) => {
      printed += text;
      const found = /listening on (\S+)\n/.exec(printed)?.[1];
      if (found) resolve(found);
    });
    exited.then(() => reject(new Error(`The server didn't start. Is it built?\n${printed}`)));
  });
  return {
    url,
    async memory() {
      child.send("memory");
      return (await once(child, "message"))[0];
    },
    async kill() {
      abandon();
      await exited;
    },
  };
}

/** Runs `work` for each index below `count`, `width` at a time. */
export async function inParallel<Result>(
  count: number,
  width: number,
  work: (index: number) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  let next = 0;
  async function worker(): Promise<void> {
    for (let index = next++; index < count; index = next++) results[index] = await work(index);
  }
  await Promise.all(Array.from({ length: width }, worker));
  return results;
}
