import { pino } from "pino";
import { UnavailableError } from "./base/errors.js";
import { type Limits, resolveLimits } from "./base/limits.js";
import type { Logger } from "./base/logger.js";
import { outsideRequests } from "./base/outside-requests.js";
import { withoutRepeats } from "./base/without-repeats.js";
import { consoleOnUse } from "./console/console-on-use.js";
import { consolePathOf } from "./console/paths.js";
import { Engine } from "./engine/engine.js";
import { type FeedbackEntry, listFeedback } from "./engine/list-feedback.js";
import {
  findSetupError,
  lacksModel,
  MISSING_MODEL,
  notConfigured,
  withEnvironment,
} from "./environment.js";
import { HelpLibrary } from "./help/help-library.js";
import { type Connection, clientAddressFinder } from "./http/client-address.js";
import { createApp } from "./http/create-app.js";
import { withWaitUntil } from "./http/freezing-hosts.js";
import { createHttpServices } from "./http/http-services.js";
import { type Authenticate, ownerOfUser, refusingOnThrow, type SignedIn } from "./http/identity.js";
import { jwtAuthenticator } from "./http/jwt.js";
import { type NodeListener, nodeListener } from "./http/node-listener.js";
import { normalizeOrigin } from "./http/origin-pattern.js";
import { checkingUser } from "./http/storable-user.js";
import { mcpSource } from "./mcp/mcp-source.js";
import { Meaning } from "./meaning/meaning.js";
import { resolveEmbedder } from "./models/resolve-embedder.js";
import { type AgentServerOptions, checkOptions } from "./options.js";
import { ModelPool } from "./settings/model-pool.js";
import { type ServerSettings, settingsFinder } from "./settings/settings-finder.js";
import { openStore } from "./store/open-store.js";
import { configuredTools } from "./tools/configured-tools.js";
import { turnEndListener } from "./turn-end.js";

export interface AgentServer {
  /**
   * Pass the peer's `address`, so that anonymous visitors are limited one by one. On a serverless
   * host also pass its `waitUntil`, so that a step outlives its request.
   */
  fetch(request: Request, connection?: Connection | object): Promise<Response>;
  /** The same for `node:http` and Express. It finds the address itself. */
  listener: NodeListener;
  /** Resolves once the database is migrated and the help pages are indexed. Rejects with the reason if either fails or a setting is missing. */
  ready(): Promise<void>;
  /** Loads the model, and embeds the help pages, ahead of the first message. Rejects, saying what to set, if there is none. */
  prepareModel(): Promise<void>;
  /**
   * Does now what a server that stays up does by timers: finishes the steps of servers that died,
   * ends turns that waited too long, and deletes old data. For a scheduled job on a serverless host.
   */
  sweep(): Promise<void>;
  /** What all users have said about answers, the latest message first. */
  listFeedback(): AsyncIterable<FeedbackEntry>;
  /** All that is stored of a signed-in user, with their files, as the bytes of a ZIP. */
  exportUser(id: string): Promise<ReadableStream<Uint8Array>>;
  /** Deletes all that is stored of a signed-in user, and ends their running turns. */
  deleteUser(id: string): Promise<void>;
  /** Lets running steps finish for `limits.shutdownMs`, and leaves the rest to the next server. */
  close(): Promise<void>;
}

/** Throws at once for a bad option. It listens on nothing: mount its `fetch` under any path. */
export function createAgentServer<Found extends SignedIn = SignedIn>(
  options?: AgentServerOptions<Found>,
): AgentServer;
export function createAgentServer(given: AgentServerOptions = {}): AgentServer {
  checkOptions(given);
  const options = withEnvironment(given);
  const setupError = findSetupError(options);
  const {
    forUser,
    onTurnEnd,
    instructions,
    ignorePersona,
    retentionDays,
    showReasoning = false,
  } = options;
  const allowedOrigins = options.allowedOrigins?.map(normalizeOrigin);
  const logger: Logger = options.logger ?? pino({ level: "warn" });
  const hasSignIn = Boolean(options.jwt ?? options.authenticate);
  const limits = resolveLimits(options.limits, { hasSignIn });
  const models = new ModelPool(options.contextWindow);
  const server = serverSettings(options, models, limits, logger);
  const { mcpServers, helpLibrary, openHelp } = server;
  const ownModels = [server.model, ...server.fallbacks];
  const embedder =
    options.embeddings === undefined ? undefined : resolveEmbedder(options.embeddings);
  const findAddress = clientAddressFinder(options.trustedProxies ?? [], logger);
  const identity = {
    authenticators: listAuthenticators(options, logger),
    allowAnonymous: options.allowAnonymous ?? !hasSignIn,
  };

  const staysUp = new AbortController();
  // A server that refuses every request must leave no file behind.
  const database = setupError ? ":memory:" : (options.database ?? "pagehand.db");
  const store = openStore(database, logger, staysUp.signal, {
    hasConsole: options.console !== undefined,
  });
  const retentionMs = retentionDays && Math.ceil(retentionDays * 86_400_000);
  const meaning = embedder && new Meaning({ embedder, store, limits, logger });
  const engine = new Engine({
    meaning,
    store,
    limits,
    logger,
    findSettings: settingsFinder(forUser, server, models, logger),
    endListener: onTurnEnd && turnEndListener(onTurnEnd, { ...limits, showReasoning, logger }),
    variesByUser: forUser !== undefined,
    instructions,
    ignorePersona,
    showReasoning,
    retentionMs,
    staysUp: staysUp.signal,
  });
  const services = createHttpServices({
    engine,
    store,
    limits,
    logger,
    showReasoning,
    identity,
    findAddress,
  });

  const { error: logError } = withoutRepeats(logger);
  let closing: Promise<void> | undefined;
  function checkOpen(): void {
    if (closing) throw new UnavailableError("shutting_down");
    if (!setupError) return;
    logError({}, setupError.message);
    throw setupError;
  }
  const app = createApp(services, { allowedOrigins, checkHealth: store.checkHealth, checkOpen });
  const consoleApp =
    options.console &&
    consoleOnUse({
      options: options.console,
      store,
      limits,
      hasFixedLimits: forUser === undefined,
      showReasoning,
      logger,
      deleteOwner: (owner, tenant) => engine.deleteOwner(owner, tenant),
      checkOpen,
    });
  const appFor = (request: Request) => (consoleApp && consolePathOf(request) ? consoleApp : app);

  // So that a server that is slow to start is there for the first message.
  for (const source of mcpServers.values()) void outsideRequests(() => source.list(undefined));
  // A failure is logged, and `ready` and each turn try again.
  openHelp?.().catch(() => {});

  const fetch = withWaitUntil(
    async (request, connection) => appFor(request).fetch(request, connection),
    {
      engine,
      staysUp,
    },
  );
  return {
    fetch,
    listener: nodeListener(fetch),
    async ready() {
      if (setupError) throw setupError;
      await store.ping().catch((error) => Promise.reject(error.cause ?? error));
      await openHelp?.().catch((error) => Promise.reject(notConfigured(error.cause.message)));
    },
    async prepareModel() {
      // `forUser` may give every user a model, and the default one is 6 GB to download.
      const needed = forUser && options.model === undefined ? [] : ownModels;
      const embedHelp = async (): Promise<void> => meaning?.prepare((await openHelp?.())?.corpus);
      await Promise.all([...needed.map((model) => model.prepare?.()), embedHelp()]);
    },
    async sweep() {
      if (setupError) throw setupError;
      await engine.sweep();
    },
    listFeedback: () => listFeedback(store),
    async exportUser(id) {
      if (setupError) throw setupError;
      // So that a database that is away fails the call, and not the download.
      await store.ping();
      const { exportUser } = await import("./console/export-user.js");
      return exportUser({ hash: ownerOfUser(id), id }, {}, { store, showReasoning, ...limits });
    },
    async deleteUser(id) {
      if (setupError) throw setupError;
      await engine.deleteOwner(ownerOfUser(id));
    },
    close() {
      closing ??= engine.close().then(async () => {
        helpLibrary.close();
        await Promise.all([
          meaning?.close(),
          store.close(),
          ...Array.from(new Set([...ownModels, ...models.localModels]), (model) => model.close?.()),
          ...Array.from(mcpServers.values(), (source) => source.close?.()),
        ]);
      });
      return closing;
    },
  };
}

/** What every user gets, unless `forUser` says otherwise. */
function serverSettings(
  options: AgentServerOptions,
  models: ModelPool,
  limits: Limits,
  logger: Logger,
): ServerSettings {
  const own = models.resolve(options.model ?? (lacksModel(options) ? MISSING_MODEL : "local"));
  const tools = configuredTools(options.tools ?? []);
  const mcpServers = new Map(
    Object.entries(options.mcpServers ?? {}).map(([name, mcp]) => [
      name,
      mcpSource(name, mcp, logger),
    ]),
  );
  const helpLibrary = new HelpLibrary(logger);
  const openHelp = options.knowledge ? helpLibrary.resolve(options.knowledge) : undefined;
  return { ...own, tools, mcpServers, helpLibrary, openHelp, limits };
}

/** In the order in which they are asked. */
function listAuthenticators(
  { jwt, authenticate, forUser }: AgentServerOptions,
  logger: Logger,
): Authenticate[] {
  const authenticators = jwt ? [jwtAuthenticator(jwt, logger)] : [];
  if (authenticate) {
    const mustBeExact = forUser !== undefined;
    authenticators.push(
      checkingUser(refusingOnThrow(authenticate, logger), { mustBeExact, logger }),
    );
  }
  return authenticators;
}
