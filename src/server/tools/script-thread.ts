// The thread that `prepare-in-thread.ts` starts. It answers each message in turn.
import { parentPort } from "node:worker_threads";
import { type ParseClock, type PreparedScript, prepareScript } from "./prepare-script.js";

export interface ScriptJob {
  source: string;
  clock: ParseClock;
}

export interface ScriptAnswer {
  script: PreparedScript;
  clock: ParseClock;
}

parentPort?.on("message", ({ source, clock }: ScriptJob) => {
  const answer: ScriptAnswer = { script: prepareScript(source, clock), clock };
  parentPort?.postMessage(answer);
});
