import { toError } from "../base/to-error.js";
import { childController } from "../base/waiting.js";
import type { AgentClient } from "../client/agent-client.js";
import type { FunctionDeclaration } from "../protocol/catalog.js";

/** The part of WebMCP that is used here. TypeScript's DOM types don't have it yet. */
interface ModelContext {
  registerTool(
    tool: {
      name: string;
      description: string;
      inputSchema: object;
      annotations: { readOnlyHint: boolean };
      execute(args: unknown, options?: { signal?: AbortSignal }): Promise<unknown>;
    },
    options: { signal: AbortSignal },
  ): unknown;
}

/**
 * Offers the client's functions to the browser's own agent, and keeps them in step. Returns its
 * undo, which also stops that agent's unfinished calls. Without WebMCP it does nothing.
 */
export function exposeToWebMcp(client: AgentClient): () => void {
  const page = globalThis.document as { modelContext?: ModelContext } | undefined;
  const modelContext = page?.modelContext;
  if (!modelContext) return () => {};

  const undone = new AbortController();
  /** By declaration, so that a function that is registered again unchanged stays as it is. */
  const exposed = new Map<string, AbortController>();
  let isDue = false;

  /** A failure is returned too, since the browser tells its agent nothing of a throw. */
  async function execute(name: string, args: unknown, signal?: AbortSignal): Promise<unknown> {
    const call = childController(undone.signal);
    if (signal?.aborted) call.abort();
    signal?.addEventListener("abort", () => call.abort());
    const calling = client.callFunction(name, args, { signal: call.signal });
    const { modelOutput, ...outcome } = await calling.finally(call.release);
    return modelOutput === undefined ? outcome : { status: outcome.status, result: modelOutput };
  }

  const register = async (fn: FunctionDeclaration, signal: AbortSignal): Promise<void> => {
    try {
      await modelContext.registerTool(
        {
          name: fn.name,
          description: fn.description || fn.name,
          inputSchema: fn.parameters,
          annotations: { readOnlyHint: fn.readOnly === true },
          execute: (args, options) => execute(fn.name, args, options?.signal),
        },
        { signal },
      );
    } catch (error) {
      if (!signal.aborted)
        console.warn(`Pagehand: WebMCP refused "${fn.name}": ${toError(error).message}`);
    }
  };

  function sync(): void {
    isDue = false;
    const functions = undone.signal.aborted ? [] : client.getCatalog().functions;
    const wanted = new Map(functions.map((fn) => [JSON.stringify(fn), fn]));
    for (const [key, registration] of exposed) {
      if (wanted.delete(key)) continue;
      registration.abort();
      exposed.delete(key);
    }
    for (const [key, fn] of wanted) {
      const registration = new AbortController();
      exposed.set(key, registration);
      void register(fn, registration.signal);
    }
  }

  const stopListening = client.on("functions:change", () => {
    if (!isDue) queueMicrotask(sync);
    isDue = true;
  });
  sync();
  return () => {
    stopListening();
    undone.abort();
    sync();
  };
}
