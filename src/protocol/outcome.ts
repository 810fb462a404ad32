import type { Json } from "../base/json.js";
import type { FilePart, UnsavedFile } from "./files.js";

/** How a call ended. `unknown` means that it was interrupted and may have taken effect. */
export type OutcomeStatus = "success" | "error" | "cancelled" | "unknown";

/** The one result that every call gets. */
export interface Outcome {
  status: OutcomeStatus;
  /** What it ran with, if a person edited the arguments. */
  arguments?: Json;
  result?: Json;
  /** What the model is told in place of `result`, if the function has `toModelOutput`. */
  modelOutput?: Json;
  /** The files in `result`, where the same descriptors stand for them. */
  files?: FilePart[];
  /** The files of the result that couldn't be stored. The call has its status all the same. */
  unsavedFiles?: UnsavedFile[];
  /** Names the cause when the status isn't `success`, such as `invalid_arguments` or `declined`. */
  code?: string;
  error?: string;
  /** Set when a call that didn't succeed had begun, so that some of it may have taken effect. */
  started?: boolean;
  /** The last progress that such a call reported. */
  progress?: number;
  /** Says that `result` was cut to size. */
  note?: string;
  script?: ScriptReport;
  /** Set if the call can be undone. It is a fingerprint of what its `undo` must be given. */
  undoKey?: string;
}

/** What a script did, apart from the value that it returned. */
export interface ScriptReport {
  logs: string[];
  /** Its calls in order, as many as fit the result's size. */
  calls: ScriptCall[];
  /** The calls that didn't fit, counted by `"<function> <status>"`. */
  omitted?: Record<string, number>;
  /** Of all its calls, those that can be undone, counted by function. */
  undoable?: Record<string, number>;
}

export interface ScriptCall {
  functionName: string;
  arguments: Json;
  /** The script's own arguments, if a person edited them. */
  proposed?: Json;
  status: OutcomeStatus;
  code?: string;
  error?: string;
  /** As in an `Outcome`. */
  started?: boolean;
  /** Its function changes nothing. */
  readOnly?: boolean;
}

export function failed(code: string, error: string): Outcome {
  return { status: "error", code, error };
}

export function cancelled(code: string, error: string): Outcome {
  return { status: "cancelled", code, error };
}

export function declined(reason?: string): Outcome {
  const because = reason ? ` Their reason: ${reason}` : "";
  return cancelled("declined", `The user declined this call, so it did not run.${because}`);
}

export function notStarted(): Outcome {
  return cancelled("stopped", "The turn was stopped, so this call did not run.");
}

export function interrupted(): Outcome {
  return {
    status: "unknown",
    code: "interrupted",
    error: "The call was interrupted: outcome unknown, check before retrying.",
  };
}
