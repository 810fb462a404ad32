import type { FromWorker, ToWorker } from "./messages.js";

export interface ScriptWorker {
  postMessage(message: ToWorker): void;
  terminate(): void;
}

export interface WorkerListeners {
  message(message: FromWorker): void;
  /** The worker didn't load, or crashed. */
  error(reason: string): void;
}

export async function startWorker(
  listeners: WorkerListeners,
  workerUrl?: string,
): Promise<ScriptWorker> {
  if (typeof Worker === "undefined") return startNodeWorker(listeners, await loadSource());
  if (workerUrl !== undefined) {
    const advice = `Serve pagehand-worker.js at ${workerUrl}, on the page's own origin, and allow it in the Content-Security-Policy with "worker-src 'self'".`;
    return startWebWorker(listeners, workerUrl, advice);
  }
  const url = URL.createObjectURL(new Blob([await loadSource()], { type: "text/javascript" }));
  try {
    const advice = `Add "worker-src blob:" to the page's Content-Security-Policy, or host pagehand-worker.js yourself.`;
    return startWebWorker(listeners, url, advice);
  } finally {
    URL.revokeObjectURL(url);
  }
}

async function loadSource(): Promise<string> {
  return (await import("./worker-source.js")).workerSource;
}

function startWebWorker(listeners: WorkerListeners, url: string, advice: string): ScriptWorker {
  let worker: Worker;
  try {
    worker = new Worker(url, { name: "pagehand-script" });
  } catch (error) {
    const untrusted = String(error).includes("TrustedScriptURL");
    const remedy = untrusted
      ? `Under "require-trusted-types-for", the page's default policy must accept the worker's URL.`
      : advice;
    throw new Error(`The browser refused its worker. ${remedy}`, { cause: error });
  }
  worker.onmessage = ({ data }) => listeners.message(data);
  // A blocked or missing file gives a bare event, with no message.
  worker.onerror = (event) => {
    event.preventDefault();
    listeners.error(event.message || `Its worker didn't load. ${advice}`);
  };
  return worker;
}

function startNodeWorker(listeners: WorkerListeners, source: string): ScriptWorker {
  // Not an import, which browser bundlers would try to resolve.
  const threads = globalThis.process.getBuiltinModule("node:worker_threads");
  // The app's own flags could preload its loaders and instrumentation into every worker.
  return new threads.Worker(source, { eval: true, execArgv: [] })
    .on("message", listeners.message)
    .on("error", (error) => listeners.error(error.message));
}
