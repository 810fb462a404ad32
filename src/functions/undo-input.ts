import { fingerprint } from "../base/fingerprint.js";
import type { Json } from "../base/json.js";
import type { Outcome } from "../protocol/outcome.js";
import { toJson } from "./to-json.js";

/** Deeper than this, a value is taken to be circular. */
const MOST_LEVELS = 100;

/** All that a function's `undo` needs of a call, in a form that can be stored. */
export interface UndoInput {
  invocationId: string;
  functionName: string;
  /** As they were validated. */
  arguments: Json;
  /** Missing if a copy wouldn't be the same. They are then made from `arguments` again. */
  params?: unknown;
  result?: Json;
}

/** Undefined unless the call succeeded and its function has `undo`. */
export function undoInputOf(
  call: Pick<UndoInput, "invocationId" | "functionName">,
  { outcome, undoable }: { outcome: Outcome; undoable?: Pick<UndoInput, "arguments" | "params"> },
): UndoInput | undefined {
  if (!undoable || outcome.status !== "success") return undefined;
  const { invocationId, functionName } = call;
  return { invocationId, functionName, ...undoable, result: outcome.result };
}

/** A copy that the handler can't change. A schema may make instances of classes, which have none. */
export function copyParams(params: unknown): unknown {
  return isPlainData(params, MOST_LEVELS) ? structuredClone(params) : undefined;
}

function isPlainData(value: unknown, levels: number): boolean {
  if (typeof value === "function" || typeof value === "symbol" || levels === 0) return false;
  if (typeof value !== "object" || value === null) return true;
  const prototype = Object.getPrototypeOf(value);
  const isPlain = [Object.prototype, Array.prototype, Date.prototype, null].includes(prototype);
  return isPlain && Object.values(value).every((item) => isPlainData(item, levels - 1));
}

/**
 * Goes to the server with a call's outcome. Another device can rebuild the input from the server's
 * copy of the call, and tell by this key whether that copy is whole and gives the same params.
 */
export function undoKey({ params, result }: UndoInput): string {
  return fingerprint(JSON.stringify(toJson({ params, result })));
}
