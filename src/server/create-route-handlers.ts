import { callback, checkFields, text } from "./base/check-fields.js";
import { type AgentServer, createAgentServer } from "./create-agent-server.js";
import type { SignedIn } from "./http/identity.js";
import { type AgentServerOptions, checkOptions } from "./options.js";

export interface RouteOptions {
  /** `after` from `next/server`, so that a step outlives its request on a serverless host. */
  waitUntil?(work: Promise<unknown>): void;
  /** A header with the client's IP address, which your proxy or host always overwrites. */
  addressHeader?: string;
  /** Tells the agents of one app apart, so that in development one doesn't replace another. */
  name?: string;
}

type RouteHandler = (request: Request) => Promise<Response>;

export interface RouteHandlers extends Record<"GET" | "POST" | "DELETE" | "OPTIONS", RouteHandler> {
  /** The server behind them, for its `sweep`, `deleteUser` and `close`. */
  getServer(): AgentServer;
}

interface RunningServer {
  options: AgentServerOptions;
  server: AgentServer;
}

const RUNNING = Symbol.for("pagehand.routeServers");

/**
 * A server for a framework that imports its routes while it builds, and again after each edit.
 * It starts at the first request. In development it takes the place of the one before the edit.
 */
export function createRouteHandlers<Found extends SignedIn = SignedIn>(
  options?: AgentServerOptions<Found>,
  route?: RouteOptions,
): RouteHandlers;
export function createRouteHandlers(
  options: AgentServerOptions = {},
  route: RouteOptions = {},
): RouteHandlers {
  checkOptions(options);
  checkFields(route, { waitUntil: callback, addressHeader: text, name: text });
  const isProduction = process.env.NODE_ENV === "production";
  // Next.js puts the peer's address in this header unless the request has one, so it can be forged.
  const { waitUntil, name = "", addressHeader = isProduction ? "" : "x-forwarded-for" } = route;
  const running = isProduction ? new Map<string, RunningServer>() : keptAcrossEdits();

  function getServer(): AgentServer {
    const previous = running.get(name);
    if (previous?.options === options) return previous.server;
    const server = createAgentServer(options);
    running.set(name, { options, server });
    previous?.server.close().catch((error) => console.error(error));
    return server;
  }

  async function handle(request: Request): Promise<Response> {
    const address = addressHeader && request.headers.get(addressHeader);
    return getServer().fetch(request, { address: address || undefined, waitUntil });
  }

  return { GET: handle, POST: handle, DELETE: handle, OPTIONS: handle, getServer };
}

/** On `globalThis`, since an edit may make the framework evaluate this module again too. */
function keptAcrossEdits(): Map<string, RunningServer> {
  const global: typeof globalThis & { [RUNNING]?: Map<string, RunningServer> } = globalThis;
  global[RUNNING] ??= new Map();
  return global[RUNNING];
}
