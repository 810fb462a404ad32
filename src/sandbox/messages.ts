import type { Json } from "../base/json.js";
import type { Outcome } from "../protocol/outcome.js";
import type { ScriptLimits } from "./limits.js";

export interface Job {
  code: string;
  functions: readonly string[];
  limits: ScriptLimits;
}

export interface Call {
  id: number;
  name: string;
  args: Json;
}

export type ToWorker =
  | ({ type: "start" } & Job)
  /** `outcome` is JSON text, which only the engine has to parse. */
  | { type: "result"; id: number; outcome: string };

export type FromWorker =
  /** The script's clock runs until the next `waiting`. */
  | { type: "running"; remainingMs: number }
  /**
   * Stops the clock and asks for calls, in one message. If the calls came first, a handler that
   * blocks the page would keep the clock running.
   */
  | { type: "waiting"; calls: Call[] }
  | { type: "log"; line: string }
  | { type: "end"; outcome: Outcome };
