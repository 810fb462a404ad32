import type { Model, ModelReply, ModelRequest } from "../turn/model.js";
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
    let stop = (): void => {};
    try {
      return await new Promise((resolve, reject) => {
        stop = (): void => reject(signal.reason);
        signal.addEventListener("abort", stop);
        send({ ...request, signal: connection.signal }).then(resolve, reject);
      });
    } catch (thrown) {
      connection.abort();
      signal.throwIfAborted();
      throw toModelError(identity.id, thrown);
    } finally {
      signal.removeEventListener("abort", stop);
    }
  }

  return { ...identity, generate, prepare: async () => void (await load()) };
}
