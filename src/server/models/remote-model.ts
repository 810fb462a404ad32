import { unlessAborted } from "../../base/waiting.js";
import type { Model, ModelReply, ModelRequest } from "./model.js";
import { toModelError } from "./to-model-error.js";

/** Makes one request, and rejects with whatever its library throws. */
export type Send = (request: ModelRequest) => Promise<ModelReply>;

/** Gives an adapter the manners of a `Model`: loaded on first use, with one way to fail or stop. */
export function createRemoteModel(
  identity: Pick<Model, "id" | "contextWindow">,
  connect: () => Promise<Send>,
): Model & { prepare(): Promise<void> } {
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

  return { ...identity, generate, prepare: async () => void (await load()) };
}
