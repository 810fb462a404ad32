import { LONGEST_TIMER_MS } from "../protocol/limits.js";
import { failed, type Outcome } from "../protocol/outcome.js";

export interface ScriptLimits {
  /** Its own running time. Timers count; starting the worker and waiting for calls don't. */
  scriptMs: number;
  /** The engine's whole heap, kept between 16 MB and 2 GB. */
  scriptMemoryBytes: number;
  scriptCalls: number;
}

export const MEGABYTE = 1024 * 1024;

/** With a larger stack for QuickJS, the worker's own stack would overflow first. */
export const STACK_BYTES = 128 * 1024;
export const LOG_BYTES = 10_000;
export const PENDING_TIMERS = 10_000;
/** Further calls wait in the worker until one of these ends. */
export const CALLS_AT_ONCE = 50;
/** Characters of JSON in one call's arguments, or in the return value. */
export const VALUE_CHARACTERS = 1_000_000;
export const VALUE_LEVELS = 100;
/** The page keeps each call's arguments for its report, so their sum is bounded too. */
export const ALL_ARGUMENTS_CHARACTERS = 32_000_000;
/** Characters of JSON in one request from the engine to its worker. */
export const BRIDGE_CHARACTERS = 4_000_000;
export const ERROR_CHARACTERS = 4_000;

export function withDefaults(limits: Partial<ScriptLimits> = {}): ScriptLimits {
  const memory = limits.scriptMemoryBytes ?? 128 * MEGABYTE;
  return {
    // setTimeout takes anything longer as 0.
    scriptMs: Math.min(limits.scriptMs ?? 10_000, LONGEST_TIMER_MS),
    scriptMemoryBytes: Math.min(Math.max(memory, 16 * MEGABYTE), 2048 * MEGABYTE),
    scriptCalls: limits.scriptCalls ?? 10_000,
  };
}

/** A count as messages write it, such as 10,000. */
export function figure(count: number): string {
  return count.toLocaleString("en-US");
}

export function timeLimit({ scriptMs }: ScriptLimits): Outcome {
  return failed(
    "script_timeout",
    `The script was stopped at its time limit of ${scriptMs / 1000} s, which counts computing and timers. Look for an endless loop, an endless timer or a slow regular expression.`,
  );
}

export function stalled({ scriptMs }: ScriptLimits): Outcome {
  return failed(
    "script_timeout",
    `The script awaits a promise that never settles, with no call or timer left, so it can't end within its time limit of ${scriptMs / 1000} s.`,
  );
}

export function memoryLimit({ scriptMemoryBytes }: ScriptLimits): Outcome {
  return failed(
    "script_memory_limit",
    `The script was stopped at its memory limit of ${Math.round(scriptMemoryBytes / MEGABYTE)} MB. Keep less data at a time.`,
  );
}

export function stackLimit(where = ""): Outcome {
  return failed(
    "script_stack_limit",
    `${where}The script was stopped at its stack limit of ${STACK_BYTES / 1024} KB. Look for endless recursion, or use a loop.`,
  );
}

export function callLimit({ scriptCalls }: ScriptLimits): Outcome {
  return failed(
    "script_call_limit",
    `The script was stopped at its limit of ${figure(scriptCalls)} calls. Split the work over several scripts.`,
  );
}

export function argumentsLimit(): Outcome {
  return failed(
    "script_size_limit",
    `The script was stopped at its limit of ${figure(ALL_ARGUMENTS_CHARACTERS)} characters of arguments in all. Split the work over several scripts.`,
  );
}

export function timerLimit(): Outcome {
  return failed(
    "script_timer_limit",
    `The script was stopped at its limit of ${figure(PENDING_TIMERS)} pending timers.`,
  );
}

export function unavailable(reason: string): Outcome {
  return failed("script_unavailable", `The script sandbox failed. ${reason}`);
}
