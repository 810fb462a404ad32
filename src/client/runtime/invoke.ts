import type { Registry } from "../../functions/registry.js";
import { type CallResult, type CallSite, type Review, runCall } from "../../functions/run-call.js";
import type { CallView } from "../../protocol/call-view.js";
import { DEFAULT_HANDLER_MS } from "../../protocol/limits.js";
import { declined, interrupted, type Outcome } from "../../protocol/outcome.js";
import type { Decision } from "../approvals.js";
import type { FunctionResult } from "../events.js";
import type { Services } from "../services.js";
import type { Invocation } from "../snapshot.js";

export interface InvokeOptions extends Pick<CallSite, "approve" | "begin"> {
  signal: AbortSignal;
  registry?: Registry;
  show?(change: Partial<CallView>): void;
}

export function resultEvent(
  invocationId: string,
  functionName: string,
  outcome: Outcome,
): FunctionResult {
  const { status, result, error } = outcome;
  return { invocationId, functionName, status, ...(status === "success" ? { result } : { error }) };
}

export function lookUp({ offer }: Services, registry?: Registry): Pick<CallSite, "find" | "names"> {
  return {
    find: (name) => (registry ?? offer).find(name),
    names: () => offer.catalog.functions.map(({ name }) => name),
  };
}

/** Runs a call through the pipeline, with the client's events. The caller announces the result. */
export async function invoke(
  services: Services,
  invocation: Invocation,
  { signal, registry, show, approve, begin }: InvokeOptions,
): Promise<CallResult> {
  const { invocationId, functionName, conversationId } = invocation;
  services.events.emit("function:invoke", structuredClone(invocation));
  const result = await runCall(functionName, invocation.arguments, {
    ...lookUp(services, registry),
    context: { signal, invocationId, conversationId },
    handlerMs: services.options.limits?.handlerMs ?? DEFAULT_HANDLER_MS,
    approve,
    async begin() {
      const refusal = await begin?.();
      if (!refusal) show?.({ status: "running" });
      return refusal;
    },
    onProgress(progress) {
      show?.({ progress });
      services.events.emit("function:progress", { invocationId, functionName, progress });
    },
    onHookError: (error) =>
      services.warn("hook_failed", `A hook of "${functionName}" threw: ${error.message}`),
  });
  // Browsers cut a page's requests as it leaves, so the handler's own may have gone through.
  const cutOff = services.lifecycle.isLeaving && result.thrown?.name === "TypeError";
  return cutOff ? { outcome: interrupted() } : result;
}

export interface DecideOptions {
  signal: AbortSignal;
  scriptId?: string;
  show?(change: Partial<CallView>): void;
  /** Called when the call turns out to need a person. */
  onHeld?(): void;
}

/** Asks a person if the function or the app's policy wants that. Otherwise resolves undefined. */
export async function decide(
  services: Services,
  invocation: Invocation,
  { required, question, description }: Review,
  { signal, scriptId, show, onHeld }: DecideOptions,
): Promise<Decision | undefined> {
  const policy = async (): Promise<unknown> =>
    services.options.approvalPolicy?.(structuredClone(invocation));
  if (!required && !(await policy().catch(() => true))) return undefined;

  signal.throwIfAborted();
  const answer = services.approvals.ask({ ...invocation, question, description, scriptId }, signal);
  show?.({ status: "awaiting-approval" });
  services.events.emit("function:awaiting-approval", structuredClone(invocation));
  onHeld?.();
  const decision = await answer;
  show?.({ status: "pending" });
  return decision;
}

export function refusalOf(decision: Decision | undefined): Outcome | undefined {
  return decision?.approved === false ? declined(decision.reason) : undefined;
}

/** A call from outside any turn: the app's own, the inspector's or a browser agent's. */
export async function invokeAlone(
  services: Services,
  invocation: Invocation,
  signal: AbortSignal,
  registry?: Registry,
): Promise<CallResult> {
  const result = await invoke(services, invocation, {
    signal,
    registry,
    approve: async (review) => refusalOf(await decide(services, invocation, review, { signal })),
  });
  const { invocationId, functionName } = invocation;
  services.events.emit("function:result", resultEvent(invocationId, functionName, result.outcome));
  return result;
}
