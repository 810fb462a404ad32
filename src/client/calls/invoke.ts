import type { HandlerContext } from "../../functions/agent-function.js";
import type { Registry } from "../../functions/registry.js";
import { type CallResult, type CallSite, runCall } from "../../functions/run-call.js";
import { DEFAULT_HANDLER_MS } from "../../protocol/limits.js";
import { interrupted } from "../../protocol/outcome.js";
import { resultEvent } from "../events.js";
import { attachmentGetter, holdLooseFile } from "../files/call-files.js";
import type { Services } from "../services.js";
import type { Invocation } from "../snapshot.js";
import { CallQuestion, toVerdict } from "./call-question.js";

export interface InvokeOptions
  extends Pick<
    CallSite,
    "approve" | "begin" | "onStart" | "onProgress" | "saveFile" | "isInScript"
  > {
  signal: AbortSignal;
  registry?: Registry;
}

export function lookUp(
  { declarations }: Services,
  registry?: Registry,
): Pick<CallSite, "find" | "names"> {
  return {
    find: (name) => (registry ?? declarations).find(name),
    names: () => declarations.catalog.functions.map(({ name }) => name),
  };
}

/** Runs a call through the pipeline, with the client's events. The caller announces the result. */
export async function invoke(
  services: Services,
  invocation: Invocation,
  { signal, registry, onProgress, ...stages }: InvokeOptions,
): Promise<CallResult> {
  const { invocationId, functionName, conversationId } = invocation;
  services.events.emit("function:invoke", structuredClone(invocation));
  const getAttachment = attachmentGetter(services, signal);
  const context: HandlerContext = { signal, invocationId, conversationId, getAttachment };
  const result = await runCall(functionName, invocation.arguments, {
    ...lookUp(services, registry),
    ...stages,
    context,
    handlerMs: services.options.limits?.handlerMs ?? DEFAULT_HANDLER_MS,
    onProgress(progress) {
      onProgress?.(progress);
      services.events.emit("function:progress", { invocationId, functionName, progress });
    },
    onHookError: (error) =>
      services.warn("hook_failed", `A hook of "${functionName}" threw: ${error.message}`),
  });
  // Browsers cut a page's requests as it leaves, so the handler's own may have gone through.
  const wasCutOff = services.lifecycle.isLeaving && result.thrown?.name === "TypeError";
  return wasCutOff ? { outcome: interrupted() } : result;
}

/** A call from outside any turn: the app's own, the inspector's or a browser agent's. */
export async function invokeAlone(
  services: Services,
  invocation: Invocation,
  signals: AbortSignal[],
  registry?: Registry,
): Promise<CallResult> {
  const call = new AbortController();
  const { signal } = call;
  const abort = (): void => call.abort(signals.find(({ aborted }) => aborted)?.reason);
  for (const source of signals) source.addEventListener("abort", abort);
  if (signals.some(({ aborted }) => aborted)) abort();

  const question = new CallQuestion(services, invocation, {
    signal,
    find: lookUp(services, registry).find,
  });
  const result = await invoke(services, invocation, {
    signal,
    registry,
    saveFile: (blob) => holdLooseFile(services, blob),
    approve: async (review) => toVerdict(await question.decide(review), review),
  });
  for (const source of signals) source.removeEventListener("abort", abort);
  const { invocationId, functionName } = invocation;
  services.events.emit("function:result", resultEvent(invocationId, functionName, result.outcome));
  return result;
}
