import { isObject, type Json } from "../base/json.js";
import { toError } from "../base/to-error.js";
import { cancelled, type Outcome } from "../protocol/outcome.js";
import { READ_ATTACHMENT } from "./bridge.js";
import { type ScriptLimits, timeLimit, unavailable, withDefaults } from "./limits.js";
import type { Call, FromWorker } from "./messages.js";
import { ResultShapes } from "./result-shapes.js";
import { type ScriptWorker, startWorker } from "./start-worker.js";

export type { ScriptLimits };

export interface ScriptOptions {
  /** The body of an async function, in JavaScript. */
  code: string;
  /** The names and paths registered at its start. Other names reach `call` too. */
  functions: readonly string[];
  /** Never rejects. It may wait minutes for a person, which doesn't count as running time. */
  call(name: string, args: Json): Promise<Outcome>;
  /** Never rejects. Its result is the file's text. */
  readAttachment(id: Json): Promise<Outcome>;
  signal: AbortSignal;
  limits?: Partial<ScriptLimits>;
  /** A self-hosted pagehand-worker.js, for policies without `worker-src blob:`. */
  workerUrl?: string;
}

export interface ScriptResult {
  outcome: Outcome;
  logs: string[];
}

const START_MS = 60_000;
/** After the page was blocked, an overdue timer can run before the message that would clear it. */
const GRACE_MS = 100;
/** When one call of a `Promise.all` fails, this lets the others end with a known outcome. */
const DRAIN_MS = 2_000;

/**
 * Runs one script in a worker of its own. Never rejects, and never invokes `call` after it has
 * settled or `signal` has aborted. Only a script that didn't succeed can leave calls under way,
 * which are then the caller's to abort.
 */
export function runScript(options: ScriptOptions): Promise<ScriptResult> {
  return new Promise((resolve) => supervise(options, resolve));
}

/** Adds to a script's TypeError what its calls had returned, which is the usual cause. */
function withShapes(outcome: Outcome, shapes: ResultShapes): Outcome {
  const { error = "" } = outcome;
  if (!/^(Line \d+: )?TypeError: /.test(error)) return outcome;
  return { ...outcome, error: [error, ...shapes.describe()].join("\n") };
}

function supervise(options: ScriptOptions, resolve: (result: ScriptResult) => void): void {
  const { code, functions, signal, workerUrl } = options;
  const limits = withDefaults(options.limits);
  const logs: string[] = [];
  const shapes = new ResultShapes();
  let worker: ScriptWorker | undefined;
  let watchdog: ReturnType<typeof setTimeout> | undefined;
  /** Set as soon as the script's outcome is known, which may be before its last calls end. */
  let ending: Outcome | undefined;
  let underWay = 0;

  function receive(message: FromWorker): void {
    if (ending) return;
    if (message.type === "log") logs.push(message.line);
    else if (message.type === "end") drain(withShapes(message.outcome, shapes));
    else if (message.type === "running") endAfter(message.remainingMs, timeLimit(limits));
    else {
      clearTimeout(watchdog);
      for (const call of message.calls) if (!ending) void answer(call);
    }
  }

  async function answer({ id, name, args }: Call): Promise<void> {
    underWay++;
    try {
      const outcome = await (name === READ_ATTACHMENT && isObject(args)
        ? options.readAttachment(args.id ?? null)
        : options.call(name, args));
      if (outcome.status === "success") shapes.add(name, outcome.result);
      if (!ending) worker?.postMessage({ type: "result", id, outcome: JSON.stringify(outcome) });
    } catch (error) {
      breakDown(toError(error).message);
    }
    underWay--;
    if (ending && underWay === 0) end(ending);
  }

  function endAfter(ms: number, outcome: Outcome): void {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => {
      watchdog = setTimeout(() => end(outcome), GRACE_MS);
    }, ms);
  }

  /** Ends the script, after a short wait for its calls under way if it threw. */
  function drain(outcome: Outcome): void {
    ending = outcome;
    worker?.terminate();
    if (underWay > 0 && outcome.code === "script_error") endAfter(DRAIN_MS, outcome);
    else end(outcome);
  }

  function end(outcome: Outcome): void {
    ending ??= outcome;
    clearTimeout(watchdog);
    worker?.terminate();
    signal.removeEventListener("abort", stop);
    resolve({ outcome: ending, logs });
  }

  function stop(): void {
    end(cancelled("stopped", "The script was stopped before it ended."));
  }

  function breakDown(reason: string): void {
    end(unavailable(reason));
  }

  if (signal.aborted) {
    stop();
    return;
  }
  signal.addEventListener("abort", stop);
  endAfter(START_MS, unavailable(`Its worker didn't start within ${START_MS / 1000} s.`));
  startWorker({ message: receive, error: breakDown }, workerUrl)
    .then((started) => {
      if (ending) return started.terminate();
      worker = started;
      worker.postMessage({ type: "start", code, functions: [...functions], limits });
    })
    .catch((error) => breakDown(toError(error).message));
}
