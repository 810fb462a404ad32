import { AgentClient } from "../client/agent-client.js";
import type { AgentClientOptions } from "../client/options.js";

type Methods = Record<string, (...args: unknown[]) => unknown>;

interface Registration {
  method: string;
  args: unknown[];
  undo: () => void;
}

export interface MovableClient {
  client: AgentClient;
  /** Lets go of the stored conversation and its turn, and keeps the registrations. */
  renew(): void;
}

/** The methods that add something to a client, and return its undo. */
const ADDS = /^(register|add|setContext$|on$|subscribe$)/;

/** For each method that removes or replaces by name, the method whose registrations it ends. */
const ENDS: Record<string, string> = {
  registerFunction: "registerFunction",
  unregisterFunction: "registerFunction",
  setContext: "setContext",
  removeContext: "setContext",
  off: "on",
};

/**
 * A client that follows `server-url`. A real client is tied to one server, and an app may have
 * registered functions and listeners before it sets the attribute. So this one stands in front of
 * a real client, and when the options change it makes another and registers all of that again.
 */
export function movableClient(getOptions: () => AgentClientOptions): MovableClient {
  const registrations = new Set<Registration>();
  let options = getOptions();
  let real = new AgentClient(options);

  const call = (method: string, args: unknown[]): unknown =>
    (real as unknown as Methods)[method]?.(...args);

  function follow(): void {
    const wanted = getOptions();
    if (wanted.baseUrl !== options.baseUrl || wanted.storageKey !== options.storageKey)
      renew(wanted);
  }

  function renew(wanted = options): void {
    const next = new AgentClient(wanted);
    real.destroy();
    [real, options] = [next, wanted];
    for (const entry of [...registrations])
      entry.undo = call(entry.method, entry.args) as () => void;
  }

  function forward(method: string, args: unknown[]): unknown {
    if (method === "destroy") registrations.clear();
    else follow();
    const result = call(method, args);
    for (const entry of ENDS[method] ? registrations : []) {
      const same = entry.args[0] === args[0] && (method !== "off" || entry.args[1] === args[1]);
      if (same && entry.method === ENDS[method]) registrations.delete(entry);
    }
    if (!ADDS.test(method)) return result;
    const entry = { method, args, undo: result as () => void };
    registrations.add(entry);
    return () => {
      registrations.delete(entry);
      entry.undo();
    };
  }

  const client: Methods = Object.create(AgentClient.prototype);
  const methods = [...Object.getOwnPropertyNames(AgentClient.prototype), ...Object.keys(real)];
  for (const method of methods) {
    if (method !== "constructor") client[method] = (...args) => forward(method, args);
  }
  return { client: client as unknown as AgentClient, renew };
}
