import type { Json } from "../../base/json.js";
import { randomId } from "../../base/random-id.js";
import type { HandlerContext } from "../../functions/agent-function.js";
import type { Registry } from "../../functions/registry.js";
import { type CallResult, runCall } from "../../functions/run-call.js";
import { validateArguments } from "../../functions/validate-arguments.js";
import { invalidRequest } from "../../protocol/errors.js";
import { DEFAULT_HANDLER_MS } from "../../protocol/limits.js";
import { cancelled } from "../../protocol/outcome.js";

/** A call on a registry that has no client, and so nobody to ask for approval. */
export function runDetached(path: string, args: Json, registry: Registry): Promise<CallResult> {
  const refusal = cancelled(
    "declined",
    `"${path}" needs approval, which only a client can ask for.`,
  );
  const context: HandlerContext = {
    signal: new AbortController().signal,
    invocationId: randomId(),
    conversationId: undefined,
    getAttachment: () =>
      Promise.reject(invalidRequest("file_not_found", "Only a client can fetch a file.")),
  };
  return runCall(path, args, {
    context,
    handlerMs: DEFAULT_HANDLER_MS,
    find: (name) => registry.find(name),
    names: () => registry.listFunctions().map(({ name }) => name),
    validate: validateArguments,
    approve: async ({ required }) => (required ? refusal : undefined),
    onHookError: console.error,
  });
}
