import type { Json } from "../base/json.js";
import { childController, unlessAborted } from "../base/waiting.js";
import { toError } from "../protocol/errors.js";
import { LONGEST_TIMER_MS } from "../protocol/limits.js";
import { cancelled, failed, interrupted, notStarted, type Outcome } from "../protocol/outcome.js";
import type { HandlerContext } from "./agent-function.js";
import type { CompiledFunction } from "./compile-function.js";
import { toJson } from "./to-json.js";
import { validateArguments } from "./validate-arguments.js";

/** What the pipeline needs from whoever makes a call: a turn, a script, the inspector or the server. */
export interface CallSite {
  context: HandlerContext;
  handlerMs: number;
  find(name: string): CompiledFunction | undefined;
  /** The names that exist, for the error when `find` has none. */
  names(): string[];
  /** Waits for a person if one is needed. Returns the outcome of a call that may not run. */
  approve(review: Review): Promise<Outcome | undefined>;
  /** The last gate before anything takes effect. Returns the outcome of a call that may not start. */
  begin?(): Promise<Outcome | undefined>;
  onProgress?(progress: number): void;
  onHookError(error: Error): void;
}

/** What a person needs to decide on a call. */
export interface Review {
  /** Whether the function itself asks for approval. */
  required: boolean;
  question?: string;
  description: string;
}

export interface CallResult {
  outcome: Outcome;
  /** What the handler returned, before it became JSON. */
  value?: unknown;
  thrown?: Error;
}

/** The one way to a handler: look up, validate, approve, then hooks and handler. Never rejects. */
export async function runCall(name: string, args: Json, site: CallSite): Promise<CallResult> {
  const { signal } = site.context;
  try {
    let call = await unlessAborted(checkCall(name, args, site), signal);
    if ("outcome" in call) return call;

    const review = await unlessAborted(reviewCall(call, site), signal);
    const refusal = (await unlessAborted(site.approve(review), signal)) ?? (await site.begin?.());
    if (refusal) return { outcome: refusal };

    // The page may have replaced or removed the function while the call waited.
    if (site.find(name) !== call.fn) {
      call = await unlessAborted(checkCall(name, args, site), signal);
      if ("outcome" in call) return call;
      if (needsApproval(call.fn) && !review.required) {
        return {
          outcome: failed("function_changed", `"${name}" changed before it ran. Call it again.`),
        };
      }
    }
    signal.throwIfAborted();
    return await runHandler(call, site);
  } catch (error) {
    return signal.aborted ? { outcome: notStarted() } : fromThrow(error);
  }
}

export interface CheckedCall {
  fn: CompiledFunction;
  params: unknown;
}

export async function checkCall(
  name: string,
  args: Json,
  site: Pick<CallSite, "find" | "names">,
): Promise<CheckedCall | CallResult> {
  const fn = site.find(name);
  if (!fn) return { outcome: unknownFunction(name, site.names()) };
  const validation = await validateArguments(fn, args);
  if ("params" in validation) return { fn, params: validation.params };
  const problems = validation.problems.slice(0, 20).join("; ");
  return { outcome: failed("invalid_arguments", `Invalid arguments for "${name}": ${problems}`) };
}

export function unknownFunction(name: string, names: string[]): Outcome {
  const more = names.length > 30 ? ", and more that search_docs finds" : "";
  const known =
    names.length > 0 ? `Available: ${names.slice(0, 30).join(", ")}${more}.` : "None is.";
  return failed("unknown_function", `No function "${name}" is registered on this page. ${known}`);
}

function needsApproval({ definition }: CompiledFunction): boolean {
  return Boolean(definition.requiresApproval || definition.confirm);
}

export async function reviewCall(
  { fn, params }: CheckedCall,
  { context }: Pick<CallSite, "context">,
): Promise<Review> {
  const question = await fn.definition.confirm?.(params, context);
  return {
    required: needsApproval(fn),
    question: question ? String(question) : undefined,
    description: fn.declaration.description,
  };
}

async function runHandler({ fn, params }: CheckedCall, site: CallSite): Promise<CallResult> {
  const { hooks = {} } = fn.definition;
  const controller = childController(site.context.signal);
  const { signal } = controller;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let ended = false;

  function notify(hook: () => unknown): void {
    (async () => hook())().catch((error) => site.onHookError(toError(error)));
  }

  function restartTimer(): void {
    clearTimeout(timer);
    timer = setTimeout(
      () => {
        const message = `The call timed out after ${site.handlerMs / 1000} s without progress. It may still take effect, so check before retrying.`;
        controller.abort(Object.assign(new Error(message), { name: "TimeoutError" }));
      },
      Math.min(site.handlerMs, LONGEST_TIMER_MS),
    );
  }

  function onProgress(progress: number): void {
    if (ended) return;
    restartTimer();
    site.onProgress?.(progress);
    notify(() => hooks.onProgress?.(progress));
  }

  try {
    // No timer runs yet, since `onStart` may be asking a person.
    await unlessAborted((async () => hooks.onStart?.(params))(), signal);
    signal.throwIfAborted();
    restartTimer();
    const running = (async () =>
      fn.definition.handler(params, onProgress, { ...site.context, signal }))();
    const value = await unlessAborted(running, signal);
    notify(() => hooks.onSuccess?.(value));
    return { outcome: fromValue(value), value };
  } catch (error) {
    if (site.context.signal.aborted) {
      const message = "The call was stopped while it ran. It may have taken effect.";
      return { outcome: cancelled("stopped", message) };
    }
    const result = fromThrow(error);
    if (signal.aborted) result.outcome.code = "timeout";
    if (result.outcome.status === "error") notify(() => hooks.onError?.(result.thrown));
    return result;
  } finally {
    ended = true;
    clearTimeout(timer);
    controller.release();
  }
}

function fromValue(value: unknown): Outcome {
  try {
    return { status: "success", result: toJson(value) };
  } catch (error) {
    return failed(
      "unserializable_result",
      `The function ran and took effect, but its result can't be sent as JSON: ${toError(error).message}`,
    );
  }
}

export function fromThrow(error: unknown): CallResult & { thrown: Error } {
  const thrown = toError(error);
  const message = String(thrown.message || thrown.name);
  // By name, since the app's bundle and a script tag each have their own class.
  if (thrown.name === "CancelledError") return { outcome: cancelled("cancelled", message), thrown };
  if (thrown.name === "InterruptedError")
    return { outcome: { ...interrupted(), error: message }, thrown };
  return { outcome: failed("handler_error", message), thrown };
}
