import type { Json } from "../base/json.js";
import { toError } from "../base/to-error.js";
import { childController, unlessAborted } from "../base/waiting.js";
import { AgentError } from "../protocol/errors.js";
import { LONGEST_TIMER_MS } from "../protocol/limits.js";
import { cancelled, failed, interrupted, notStarted, type Outcome } from "../protocol/outcome.js";
import type { CallContext } from "./agent-function.js";
import { CancelledError } from "./cancelled-error.js";
import type { CompiledFunction } from "./compile-function.js";
import { recoverNextJsThrow } from "./next-js-throws.js";
import type { PageActions } from "./page-actions.js";
import { readResponse } from "./read-response.js";
import { type ReturnOptions, returnedOutcome } from "./returned-outcome.js";
import { copyParams, type UndoInput } from "./undo-input.js";
import type { Validation } from "./validate-arguments.js";

/** How many of the problems with a call's arguments are told. */
export const MOST_PROBLEMS = 20;

/** What the pipeline needs from whoever makes a call: a turn, a script, the inspector or the server. */
export interface CallSite extends Pick<ReturnOptions, "saveFile"> {
  /** The function gets it with whatever else the site has put in it. */
  context: CallContext;
  handlerMs: number;
  /** The result goes to a script, so `toModelOutput` isn't asked. */
  isInScript?: boolean;
  find(name: string): CompiledFunction | undefined;
  /** The names that exist, for the error when `find` has none. */
  names(): string[];
  /** As `validateArguments`, which a page fetches only for a call that needs all of it. */
  validate(fn: CompiledFunction, args: Json): Promise<Validation>;
  /**
   * Waits for a person if one is needed. It is asked again if what they approved has changed, and
   * then `args` are those that they approved.
   */
  approve(review: Review, args: Json): Promise<Verdict>;
  /** The last gate before anything takes effect. Returns the outcome of a call that may not start. */
  begin?(): Promise<Outcome | undefined>;
  /** Called in the same task as the function's first hook or its handler. */
  onStart?(): void;
  onProgress?(progress: number): void;
  onHookError(error: Error): void;
}

/** What a person needs to decide on a call. */
export interface Review {
  /** Whether the function itself asks for approval. */
  required: boolean;
  question?: string;
  description: string;
  onPage?: PageActions;
}

/** A function of Pagehand's own that decides for each call whether a person is asked, and what. */
export interface SelfReviewing<Params = unknown> {
  review?(params: Params): Promise<Partial<Review>>;
  /** Tells the model how far a call had got when it was stopped. */
  accountFor?(params: Params): string | undefined;
}

/** A person's approval. */
export interface Consent {
  /** Whether it still holds for the call as it is about to start, with the arguments that run. */
  covers(review: Review): boolean;
  /** What they put in place of the arguments. */
  arguments?: Json;
}

/** The outcome of a call that may not run, a person's consent, or nothing if nobody had to be asked. */
export type Verdict = Outcome | Consent | undefined;

export interface CallResult {
  outcome: Outcome;
  /** What the handler returned, before it became JSON. */
  value?: unknown;
  thrown?: Error;
  /** Set if the handler returned and its function has `undo`. */
  undoable?: Pick<UndoInput, "arguments" | "params">;
}

/** The one way to a handler: look up, validate, approve, then hooks and handler. Never rejects. */
export async function runCall(name: string, args: Json, site: CallSite): Promise<CallResult> {
  const { signal } = site.context;
  const prepare = (given = args): Promise<ReviewedCall | CallResult> =>
    unlessAborted(checkAndReview(name, given, site), signal);
  try {
    let call = await prepare();
    while ("fn" in call) {
      const verdict = await unlessAborted(site.approve(call.review, call.args), signal);
      if (verdict && "status" in verdict) return { outcome: verdict };
      const refusal = await site.begin?.();
      if (refusal) return { outcome: refusal };

      // While the call waited, the page may have changed what it would do, or replaced its function.
      const isAsChecked = !verdict && site.find(name) === call.fn;
      if (!isAsChecked) call = await prepare(verdict?.arguments);
      if (!("fn" in call)) break;
      if (isAsChecked || (verdict ? verdict.covers(call.review) : !call.review.required)) {
        signal.throwIfAborted();
        site.onStart?.();
        const result = await runHandler(call, site);
        if (call.args !== args) result.outcome.arguments = call.args;
        return result;
      }
    }
    return call;
  } catch (error) {
    if (signal.aborted) return { outcome: notStarted() };
    const isLoadFailure = error instanceof AgentError && error.code === "load_failed";
    return isLoadFailure ? { outcome: failed(error.code, error.message) } : fromThrow(error);
  }
}

interface ReviewedCall extends CheckedCall {
  review: Review;
}

async function checkAndReview(
  name: string,
  args: Json,
  site: CallSite,
): Promise<ReviewedCall | CallResult> {
  const call = await checkCall(name, args, site);
  return "fn" in call ? { ...call, review: await reviewCall(call, site) } : call;
}

export interface CheckedCall {
  fn: CompiledFunction;
  args: Json;
  params: unknown;
}

export async function checkCall(
  name: string,
  args: Json,
  site: Pick<CallSite, "find" | "names" | "validate">,
): Promise<CheckedCall | CallResult> {
  const fn = site.find(name);
  if (!fn) return { outcome: unknownFunction(name, site.names()) };
  const validation = await site.validate(fn, args);
  if ("params" in validation) return { fn, args, params: validation.params };
  const problems = validation.problems.slice(0, MOST_PROBLEMS).join("; ");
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
    required: needsApproval(fn) || Boolean(await fn.needsApprovalFor?.(params, context)),
    question: question ? String(question) : undefined,
    description: fn.declaration.description,
    ...(await (fn.definition as SelfReviewing).review?.(params)),
  };
}

async function runHandler(call: CheckedCall, site: CallSite): Promise<CallResult> {
  const { fn, args, params } = call;
  const { hooks = {} } = fn.definition;
  const controller = childController(site.context.signal);
  const { signal } = controller;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let ended = false;
  let hasStarted = false;
  let lastProgress: number | undefined;

  function notify(hook: () => unknown): void {
    attempt(hook).catch((error) => site.onHookError(toError(error)));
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
    lastProgress = progress;
    restartTimer();
    site.onProgress?.(progress);
    notify(() => hooks.onProgress?.(progress));
  }

  try {
    const undoable = fn.definition.undo && { arguments: args, params: copyParams(params) };
    // No timer runs yet, since `onStart` may be asking a person.
    await unlessAborted(
      attempt(() => hooks.onStart?.(params)),
      signal,
    );
    signal.throwIfAborted();
    restartTimer();
    hasStarted = true;
    const running = callHandler(call, onProgress, { ...site.context, signal });
    const { value, result } = await unlessAborted(running, signal);
    notify(() => hooks.onSuccess?.(value));
    const hasModelOutput = fn.definition.toModelOutput && !site.isInScript;
    const { invocationId } = site.context;
    const toModelOutput = async (): Promise<unknown> =>
      fn.definition.toModelOutput?.(value, { params, invocationId });
    const outcome = await returnedOutcome(result, {
      saveFile: site.saveFile,
      modelOutput: hasModelOutput ? () => unlessAborted(toModelOutput(), signal) : undefined,
      onHookError: site.onHookError,
    });
    return { outcome, value, ...(undoable && { undoable }) };
  } catch (error) {
    const wasStopped = site.context.signal.aborted;
    const { outcome, thrown } = wasStopped ? stopped(hasStarted) : fromThrow(error);
    const account = wasStopped && (fn.definition as SelfReviewing).accountFor?.(params);
    if (account) outcome.error = account;
    if (signal.aborted && !wasStopped) outcome.code = "timeout";
    // A function that throws `CancelledError` has called itself off, and knows what it has done.
    const calledItselfOff = outcome.code === "cancelled";
    if (!calledItselfOff) notify(() => hooks.onError?.(thrown));

    // One that throws a `NotDoneError` knows that it has had no effect.
    const mayHaveWritten = hasStarted && !fn.declaration.readOnly && thrown.name !== "NotDoneError";
    if (mayHaveWritten && (!calledItselfOff || lastProgress !== undefined)) outcome.started = true;
    if (Number.isFinite(lastProgress)) outcome.progress = lastProgress;
    return wasStopped ? { outcome } : { outcome, thrown };
  } finally {
    ended = true;
    clearTimeout(timer);
    controller.release();
  }
}

/** `value` is what the handler returned. `result` is the same, or the body of a `Response`. */
async function callHandler(
  { fn, params }: CheckedCall,
  onProgress: (progress: number) => void,
  context: CallContext,
): Promise<{ value: unknown; result: unknown }> {
  const handling = attempt(() => fn.definition.handler(params, onProgress, context));
  const value = await handling.catch(recoverNextJsThrow);
  return { value, result: value instanceof Response ? await readResponse(value) : value };
}

/** Runs the app's code at once, and turns a throw into a rejection. */
async function attempt(work: () => unknown): Promise<unknown> {
  return work();
}

function stopped(hasStarted: boolean): CallResult & { thrown: Error } {
  const outcome = hasStarted
    ? cancelled("stopped", "The call was stopped while it ran. It may have taken effect.")
    : notStarted();
  return { outcome, thrown: new CancelledError(outcome.error) };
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
