import { basename } from "node:path";
import { inspect } from "node:util";
import { unlessAborted } from "../../../base/waiting.js";
import { type Model, ModelError, type ModelReply, type ModelRequest } from "../model.js";
import type { Engine } from "./engine.js";
import { getModelFile } from "./model-file.js";
import { announce } from "./progress.js";
import { loadRuntime } from "./runtime.js";
import { SetupError } from "./setup-error.js";

export const DEFAULT_SOURCE = "HuggingFaceTB/SmolLM3-3B";
const DEFAULT_CONTEXT_WINDOW = 8192;
const HEARTBEAT_MS = 1000;
const HOW_TO_SET =
  "Set a model with PAGEHAND_MODEL or --model: openai:NAME, anthropic:NAME or google:NAME with that vendor's API key, or local:FILE for a GGUF file.";

export interface LocalModel extends Model {
  /** Downloads and loads what is missing. Rejects with `not_configured`; a later try may succeed. */
  prepare(): Promise<void>;
  close(): Promise<void>;
}

/**
 * A model that runs in this process. `source` is a file, a folder or a hub name, or undefined for
 * the default. Nothing is read, downloaded or installed before `prepare` or `generate`.
 */
export function createLocalModel(
  source: string | undefined,
  options: { contextWindow?: number } = {},
): LocalModel {
  const closing = new AbortController();
  let contextWindow = options.contextWindow ?? DEFAULT_CONTEXT_WINDOW;
  let loading: Promise<Engine> | undefined;
  let queue: Promise<unknown> = Promise.resolve();

  async function load(): Promise<Engine> {
    closing.signal.throwIfAborted();
    const file = await getModelFile(source ?? DEFAULT_SOURCE, closing.signal);
    const { loadEngine } = await import("./engine.js");
    const engine = await loadEngine(await loadRuntime(closing.signal), file, contextWindow);
    contextWindow = engine.contextWindow;
    return engine;
  }

  function getEngine(): Promise<Engine> {
    loading ??= load().catch((cause: unknown) => {
      loading = undefined;
      const known = cause instanceof SetupError;
      const detail = known ? cause.cause : cause;
      if (detail && !closing.signal.aborted) announce(inspect(detail));
      const reason = known ? cause.message : "The server's output says why.";
      const message = `The local model could not be started. ${reason} ${HOW_TO_SET}`;
      throw new ModelError("not_configured", message, { cause });
    });
    return loading;
  }

  async function run(request: ModelRequest): Promise<ModelReply> {
    const engine = await getEngine();
    const reply = queue.then(() => {
      request.signal.throwIfAborted();
      return engine.generate(request);
    });
    queue = reply.catch(() => {});
    return reply.catch((cause: unknown) => {
      if (cause instanceof ModelError) throw cause;
      throw new ModelError("rejected", "The local model failed to answer.", { cause });
    });
  }

  return {
    id: `local:${basename(source ?? DEFAULT_SOURCE)}`,
    get contextWindow(): number {
      return contextWindow;
    },
    async prepare(): Promise<void> {
      await getEngine();
    },
    async generate(request: ModelRequest): Promise<ModelReply> {
      const signal = AbortSignal.any([request.signal, closing.signal]);
      signal.throwIfAborted();
      // Waiting in the queue and reading a long prompt are silent, and may take minutes.
      const heartbeat = setInterval(() => request.onActivity(), HEARTBEAT_MS);
      try {
        // After an abort the work itself goes on: a download is shared, and the engine stops at its
        // next token.
        return await unlessAborted(run({ ...request, signal }), signal);
      } finally {
        clearInterval(heartbeat);
      }
    },
    async close(): Promise<void> {
      closing.abort(new ModelError("unavailable", "The local model was closed."));
      const engine = await loading?.catch(() => undefined);
      await queue;
      await engine?.close();
    },
  };
}
