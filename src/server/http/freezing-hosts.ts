import { AsyncLocalStorage } from "node:async_hooks";
import type { Engine } from "../engine/engine.js";
import type { Connection } from "./client-address.js";

type Fetch = (request: Request, connection?: Connection) => Promise<Response>;

export interface FreezingHostDependencies {
  engine: Pick<Engine, "sweepIfDue" | "settled">;
  /** Aborted at the first sign that the host may freeze this process between requests. */
  staysUp: AbortController;
}

/**
 * A host that passes `waitUntil` may freeze the process once the response is sent. So the request
 * brings along the sweeping that timers would do, and tells the host of the steps that must outlive it.
 */
export function withWaitUntil(fetch: Fetch, { engine, staysUp }: FreezingHostDependencies): Fetch {
  return async (request, connection) => {
    if (connection?.waitUntil === undefined) return fetch(request, connection);
    if (typeof connection.waitUntil !== "function")
      throw new TypeError("waitUntil must be a function that takes a promise.");
    staysUp.abort();

    // Hosts find the request by its async context, which a stream that calls this later has left.
    const waitUntil = AsyncLocalStorage.bind(connection.waitUntil.bind(connection));
    const { address, incoming, outgoing } = connection;
    const response = fetch(request, { address, incoming, outgoing, waitUntil });
    waitUntil(Promise.allSettled([response, engine.sweepIfDue()]).then(() => engine.settled()));
    return response;
  };
}
