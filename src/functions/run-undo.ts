import { shorten, wellFormed } from "../base/text.js";
import { toError } from "../base/to-error.js";
import { childController, unlessAborted } from "../base/waiting.js";
import { LONGEST_TIMER_MS } from "../protocol/limits.js";
import {
  INTERRUPTED_UNDO,
  type NamedCall,
  UNDO_DETAIL_CHARACTERS,
  type UndoEnding,
  type UndoOutcome,
  undoFunctionMissing,
} from "../protocol/undo.js";
import type { CallContext } from "./agent-function.js";
import type { CompiledFunction } from "./compile-function.js";
import { recoverNextJsThrow } from "./next-js-throws.js";
import { readResponse } from "./read-response.js";
import type { UndoInput } from "./undo-input.js";
import { validateArguments } from "./validate-arguments.js";

/** A function's `undo`, with all that it needs but the context. */
export type PreparedUndo = (context: CallContext) => unknown;

/** Does all that can fail before an undo is claimed. An outcome says why it can't run here and now. */
export async function prepareUndo(
  fn: CompiledFunction | undefined,
  input: UndoInput,
): Promise<PreparedUndo | UndoOutcome> {
  if (!fn?.definition.undo) return undoFunctionMissing(input.functionName);
  let { params } = input;
  if (params === undefined) {
    const validation = await validateArguments(fn, input.arguments).catch(() => ({ problems: [] }));
    if (!("params" in validation)) {
      const error = `The call's arguments are no longer valid for "${input.functionName}".`;
      return { status: "error", code: "invalid_arguments", error };
    }
    params = validation.params;
  }
  return (context) => fn.definition.undo?.({ params, result: input.result }, context);
}

/** Never rejects. */
export async function runUndo(
  undo: PreparedUndo,
  context: CallContext,
  handlerMs: number,
): Promise<UndoEnding> {
  const controller = childController(context.signal);
  const { signal } = controller;
  const timer = setTimeout(() => controller.abort(), Math.min(handlerMs, LONGEST_TIMER_MS));
  try {
    const running = (async () => {
      const value = await undo({ ...context, signal });
      if (value instanceof Response) await readResponse(value);
    })();
    await unlessAborted(running.catch(recoverNextJsThrow), signal);
    return { status: "undone" };
  } catch (thrown) {
    const error = toError(thrown);
    if (context.signal.aborted || isLostAnswer(error)) return INTERRUPTED_UNDO;
    if (!signal.aborted) return { status: "failed", error: detail(error.message || error.name) };
    const timedOut = `The undo timed out after ${handlerMs / 1000} s, and may still take effect.`;
    return { status: "unknown", error: timedOut };
  } finally {
    clearTimeout(timer);
    controller.release();
  }
}

/**
 * Whether `fetch` got no answer, as also happens when its page leaves. The request may then have
 * gone through. These are the words of Chromium, WebKit, Firefox and Node.
 */
function isLostAnswer({ name, message }: Error): boolean {
  const words = /^(Failed to fetch|Load failed|NetworkError|fetch failed)/;
  return name === "TypeError" && words.test(message);
}

export function nameCall(call: Pick<UndoInput, "functionName" | "arguments">): NamedCall {
  return { functionName: call.functionName, arguments: detail(JSON.stringify(call.arguments)) };
}

function detail(text: string): string {
  const start = wellFormed(shorten(text, UNDO_DETAIL_CHARACTERS));
  return start.length < text.length ? `${start}…` : start;
}
