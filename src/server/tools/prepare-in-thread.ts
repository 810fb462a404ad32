// Parsing a script may take a second and can't be done in slices, so it has a thread of its own.
import { Worker } from "node:worker_threads";
import type { ScriptAnswer, ScriptJob } from "./script-thread.js";

/** About what the main thread has. The parsers recurse, so it decides how deeply a script may nest. */
const STACK_MB = 1;

interface Thread {
  worker: Worker;
  /** In the order of their jobs, which is the order of the answers. */
  waiting: { resolve(answer: ScriptAnswer): void; reject(error: unknown): void }[];
}

/** One for the process, from its first script on. */
let thread: Thread | undefined;

export async function prepareInThread(job: ScriptJob): Promise<ScriptAnswer> {
  const { threadSource } = await import("./script-thread-source.js");
  thread ??= start(threadSource);
  const { worker, waiting } = thread;
  return new Promise((resolve, reject) => {
    waiting.push({ resolve, reject });
    worker.ref();
    worker.postMessage(job);
  });
}

function start(source: string): Thread {
  // Without the process's own flags, which may preload a loader or a tracer.
  const options = { eval: true, execArgv: [], resourceLimits: { stackSizeMb: STACK_MB } };
  const worker = new Worker(source, options);
  const waiting: Thread["waiting"] = [];
  worker.on("message", (answer: ScriptAnswer) => {
    waiting.shift()?.resolve(answer);
    // An idle thread mustn't keep the process alive.
    if (waiting.length === 0) worker.unref();
  });
  worker.on("error", (error) => {
    thread = undefined;
    for (const { reject } of waiting.splice(0)) reject(error);
  });
  return { worker, waiting };
}
