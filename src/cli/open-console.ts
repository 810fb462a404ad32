import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { pino } from "pino";
import { toError } from "../base/to-error.js";
import { CONSOLE_PREFIX } from "../protocol/console.js";
import { resolveLimits } from "../server/base/limits.js";
import { createConsole } from "../server/console/create-console.js";
import { isLoopback } from "../server/http/origins.js";
import { checkOptions } from "../server/options.js";
import { hasStore, openStore } from "../server/store/open-store.js";
import { loadConfig } from "./agent-flags.js";
import type { ConsoleFlags } from "./console-flags.js";
import { isSameSecret } from "./is-same-secret.js";
import { listen } from "./listen.js";

/**
 * The console alone, until SIGINT or SIGTERM. It has a store and no engine, so it runs no turn,
 * takes over none, loads no model, and deletes nothing by itself.
 */
export async function openConsole(flags: ConsoleFlags): Promise<void> {
  // In the path, and not in a cookie, which a browser would send to every other port on loopback.
  const secret = randomBytes(24).toString("base64url");
  function authorize(request: Request): boolean {
    const { hostname, pathname } = new URL(request.url);
    // A page whose name was rebound to 127.0.0.1 still sends that name as its Host.
    return isLoopback(hostname) && isSameSecret(pathname.split("/")[1] ?? "", secret);
  }

  const config = flags.config ? await loadConfig(flags.config) : {};
  const options = { ...config.console, authorize };
  checkOptions({ ...config, console: options });
  const database = flags.database ?? config.database ?? "pagehand.db";
  await checkDatabase(database);

  const logger = pino({ level: "warn" }, process.stderr);
  const store = openStore(database, logger, new AbortController().signal, { hasConsole: true });
  const app = createConsole({
    options,
    store,
    limits: resolveLimits(config.limits),
    hasFixedLimits: false,
    showReasoning: config.showReasoning ?? false,
    logger,
    deleteOwner: store.deleteOwner,
    checkOpen() {},
  });
  const server = createServer(getRequestListener(app.fetch));
  try {
    await store.ping().catch((error) => Promise.reject(cantOpen(error.cause ?? error)));
    const origin = await listen(server, flags.port, "127.0.0.1");
    const stopping = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
    console.log(`The console is open at ${origin}/${secret}${CONSOLE_PREFIX}`);
    console.log("Whoever has this address on this machine can read it all. Stop with Ctrl+C.");
    await stopping;
  } finally {
    server.close().closeAllConnections();
    await store.close();
  }
}

/** After a typo, an empty console would look as if nobody had used the agent. */
async function checkDatabase(database: string): Promise<void> {
  if (await hasStore(database).catch((error) => Promise.reject(cantOpen(error)))) return;
  // A URL may hold a password.
  const place = database.includes("://") ? "that URL" : database;
  throw new Error(`There is no Pagehand database at ${place}. Name your server's with --database.`);
}

function cantOpen(error: NodeJS.ErrnoException): Error {
  return new Error(`Can't open the database: ${toError(error).message || error.code}`);
}
