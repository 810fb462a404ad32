import { LRUCache } from "lru-cache";
import { unlessAborted } from "../../base/waiting.js";
import type { Logger } from "../base/logger.js";
import { withoutRepeats } from "../base/without-repeats.js";
import type { ToolSource } from "../tools/server-tools.js";
import type { User } from "../turn/turn.js";
import { checkMcpOptions, isPerUser, type McpServerOptions } from "./options.js";
import { NO_TOOLS, Session } from "./session.js";
import type { McpServer } from "./to-tool-list.js";

/** How long a user's own session stays open without use. */
const IDLE_MS = 10 * 60_000;
const DEFAULT_SESSIONS = 100;
const DEFAULT_WAIT_MS = 3_000;

/** An MCP server's tools. Throws at once for a bad option, and connects when first asked. */
export function mcpSource(name: string, options: McpServerOptions, logger: Logger): ToolSource {
  checkMcpOptions(name, options);
  const perUser = isPerUser(options);
  const server: McpServer = {
    name,
    options,
    logger: withoutRepeats(logger),
    call: (user, call) => sessionOf(user).call(call),
  };
  const open = new Set<Session>();
  const sessions = new LRUCache<string, Session>({
    max: ("url" in options && options.maxSessions) || DEFAULT_SESSIONS,
    ...(perUser && { ttl: IDLE_MS, ttlAutopurge: true, updateAgeOnGet: true }),
    dispose: (session) => void session.retire().then(() => open.delete(session)),
  });
  /** Set once a turn has waited for the tools in vain. No other turn waits until they have come. */
  let isSlow = false;
  let isClosed = false;

  function sessionOf(caller: User | undefined): Session {
    const user = perUser ? caller : undefined;
    // By all of the claims: one person may be signed in to two tenants at once.
    const key = JSON.stringify(user ?? null);
    let session = sessions.get(key);
    if (!session) {
      session = new Session(server, user);
      sessions.set(key, session);
      open.add(session);
    }
    return session;
  }

  return {
    async list(user) {
      if (isClosed) return NO_TOOLS;
      const session = sessionOf(user);
      const loading = session.refresh();
      if (session.tools || !loading) return session.tools ?? NO_TOOLS;

      void loading.then(() => {
        if (session.tools && session.tools !== NO_TOOLS) isSlow = false;
      });
      if (isSlow) return NO_TOOLS;
      await unlessAborted(loading, AbortSignal.timeout(options.waitMs ?? DEFAULT_WAIT_MS)).catch(
        () => {
          isSlow = true;
          server.logger.warn(
            { server: name },
            "an MCP server is slow; turns go on without its tools",
          );
        },
      );
      return session.tools ?? NO_TOOLS;
    },
    async close() {
      isClosed = true;
      await Promise.all(Array.from(open, (session) => session.close()));
      sessions.clear();
    },
  };
}
