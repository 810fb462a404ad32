import { unlessAborted } from "../../base/waiting.js";
import type { Model, ModelReply, ModelRequest } from "./model.js";
import { toModelError } from "./to-model-error.js";

/** Makes one request, and rejects with whatever its library throws. */
export type Send = (request: ModelRequest) => Promise<ModelReply>;

/**
 * Makes a `Model` of an adapter. The adapter is loaded on first use, whatever it throws becomes a
 * `ModelError`, and an abort ends the request even if the adapter ignores it.
 */
export function createRemoteModel(
  identity: Pick<Model, "id" | "contextWindow" | "reasons" | "sight">,
  connect: () => Promise<Send>,
): Model {
  let send: Send | undefined;

  async function load(): Promise<Send> {
    send ??= await connect();
    return send;
  }

  async function generate(request: ModelRequest): Promise<ModelReply> {
    const { signal } = request;
    const send = await load();
    signal.throwIfAborted();

    // A signal of its own closes the connection after any failure, and keeps the listeners that
    // libraries never remove off the turn's signal.
    const connection = new AbortController();
    try {
      return await unlessAborted(send({ ...request, signal: connection.signal }), signal);
    } catch (thrown) {
      connection.abort();
      signal.throwIfAborted();
      throw toModelError(identity.id, thrown);
    }
  }

  async function prepare(): Promise<void> {
    await load();
  }

  return { ...identity, generate, prepare };
}
