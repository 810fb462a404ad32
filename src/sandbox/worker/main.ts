// The worker's entry, in browsers and in Node. It runs one script and is then terminated.
import { toError } from "../../base/to-error.js";
import { unavailable } from "../limits.js";
import type { FromWorker, ToWorker } from "../messages.js";
import { Engine } from "./engine.js";
import { ScriptRun } from "./script-run.js";

interface Port {
  postMessage(message: FromWorker): void;
  addEventListener(type: "message", listener: (event: { data: ToWorker }) => void): void;
}

function serve(port: Port): void {
  const post = (message: FromWorker): void => port.postMessage(message);
  let run: ScriptRun | undefined;
  port.addEventListener("message", async ({ data }) => {
    if (data.type === "result") return run?.settle(data.id, data.outcome);
    try {
      run = new ScriptRun(await Engine.load(data.limits.scriptMemoryBytes), data, post);
      run.start();
    } catch (error) {
      post({ type: "end", outcome: unavailable(toError(error).message) });
    }
  });
}

serve(
  ("postMessage" in globalThis
    ? globalThis
    : process.getBuiltinModule("node:worker_threads").parentPort) as unknown as Port,
);
