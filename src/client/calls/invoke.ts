import type { HandlerContext } from "../../functions/agent-function.js";
import type { Registry } from "../../functions/registry.js";
import { type CallResult, type CallSite, runCall } from "../../functions/run-call.js";
import { DEFAULT_HANDLER_MS } from "../../protocol/limits.js";
import { interrupted } from "../../protocol/outcome.js";
import type { WireCall } from "../../protocol/wire.js";
import { attachmentGetter } from "../files/call-files.js";
import type { Services } from "../services.js";
import type { Invocation } from "../snapshot.js";
import type { TurnIdentity } from "../turn/turn-record.js";

export interface InvokeOptions
  extends Pick<
    CallSite,
    "validate" | "approve" | "begin" | "onStart" | "onProgress" | "saveFile" | "isInScript"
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

export function invocationOf({ conversationId }: TurnIdentity, call: WireCall): Invocation {
  return {
    invocationId: call.id,
    functionName: call.name,
    arguments: call.arguments,
    conversationId,
  };
}
