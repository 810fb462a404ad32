import type { Json } from "../base/json.js";
import type { FilePart, UnsavedFile } from "../protocol/files.js";
import type { OutcomeStatus } from "../protocol/outcome.js";
import type { UndoView } from "../protocol/undo.js";
import type { CallCount } from "./omitted-calls.js";

/** `streaming`: the model is still writing the call, which may yet come to nothing. */
export type CallStatus =
  "streaming" | "pending" | "awaiting-approval" | "awaiting-answer" | "running" | OutcomeStatus;

export function isFinished(status: CallStatus): status is OutcomeStatus {
  return (
    status === "success" || status === "error" || status === "cancelled" || status === "unknown"
  );
}

/** A call as a UI shows it. Each change makes a new object. */
export interface CallView {
  invocationId: string;
  /** A registered name or path, a server tool's name, `script`, `search_docs` or `read_docs`. */
  functionName: string;
  /** As the model sent them, and unfinished while `streaming`. For a script, `{ code }`. */
  arguments: Json;
  /** Set if a person edited the arguments: the model's. `arguments` is then what ran. */
  proposed?: Json;
  /** For `ask_user`: what was asked. Once it is answered, `result` is `{ answer }`. */
  question?: string;
  status: CallStatus;
  /** The number that the handler last passed to `onProgress`. */
  progress?: number;
  result?: Json;
  /** The files that it returned, or that a script's calls did. */
  files?: readonly FilePart[];
  /** Those that couldn't be stored. */
  unsavedFiles?: readonly UnsavedFile[];
  code?: string;
  error?: string;
  /** Set when a call that didn't succeed had begun, so that some of it may have taken effect. */
  started?: boolean;
  /** Set on a script's own call if its function changes nothing. */
  readOnly?: boolean;
  /** A script's own calls, in order. */
  calls?: readonly CallView[];
  /** How many of its calls are left out of `calls`, to keep a long script cheap to show. */
  omittedCalls?: number;
  /** The calls that are left out, counted by function and ending. */
  omitted?: readonly CallCount[];
  /** A script's console output. */
  logs?: readonly string[];
  /** Set if the call can be taken back, or has been. A script has one for all its calls. */
  undo?: UndoView;
}
