import {
  DEFAULT_HANDLER_MS,
  DEFAULT_RESULT_BYTES,
  LONGEST_TIMER_MS,
} from "../../protocol/limits.js";

export interface Limits {
  /** Model steps in a turn. */
  steps: number;
  callsPerStep: number;
  /** Output tokens in a step. */
  outputTokens: number;
  /** Added to `outputTokens` for a model that reasons before it answers. */
  reasoningTokens: number;
  /** The size at which a history is shortened, unless the model's window calls for it sooner. */
  historyTokens: number;
  /** A result as the model sees it. */
  resultBytes: number;
  messageCharacters: number;
  /** An attachment, or a file in a result. */
  fileBytes: number;
  filesPerMessage: number;
  contextCharacters: number;
  catalogFunctions: number;
  catalogBytes: number;
  /** Past it, a user's least recently used catalog is dropped, unless a turn still needs it. */
  catalogsPerOwner: number;
  bodyBytes: number;
  bodyLevels: number;
  /** The values in a body's JSON. The cost of parsing depends on these far more than on bytes. */
  bodyValues: number;
  /** The same for one field of a body, such as the page's context, which is parsed without a pause. */
  fieldValues: number;
  /** How long a request's body may take to arrive, plus a second for each 10 kB that has. */
  bodyMs: number;
  /** For each user. 0 turns it off, and with it the other rates, budgets and shares unless they are set. */
  turnsPerMinute: number;
  /** For the anonymous visitors of each address. By default four times `turnsPerMinute`. */
  turnsPerMinutePerAddress: number;
  /** Catalog uploads for each user, and for the anonymous visitors of each address. */
  catalogsPerMinute: number;
  /** In a UTC day: for each tenant, and for all who have none together. */
  tokensPerDay: number;
  /** For all tenants together, so that more of them can't mean any cost. */
  tokensPerDayAllTenants: number;
  /** For each signed-in user, and for the anonymous visitors of each address. */
  tokensPerDayPerUser: number;
  /** Messages, files, large results and new catalogs. Counted as the tokens are. */
  storedBytesPerDay: number;
  storedBytesPerDayAllTenants: number;
  storedBytesPerDayPerUser: number;
  /** New texts from pages' catalogs that go to the embedding model in a UTC day: for all, and for each user. */
  embeddedTextsPerDay: number;
  embeddedTextsPerDayPerUser: number;
  /** How long a search waits for the embedding model. */
  embeddingMs: number;
  /** How much of the server's daily budgets all visitors may spend. 100 where nobody can sign in. */
  visitorPercent: number;
  /** A user's share of one server's event loop: parsing, checking, indexing, and 1 ms a request. */
  busyMsPerMinute: number;
  /** On one server. Past it, the user's oldest stream is ended. */
  streamsPerUser: number;
  /** On one server. How many of a user's requests are worked on at once. The rest wait. */
  requestsPerUser: number;
  /** On one server. The size of the turns that a user's open responses may hold in memory. */
  responseBytesPerUser: number;
  /** How long a client may leave a response unread before it is cut off. */
  readerMs: number;
  /** How long a server tool may run since its start or its last progress. */
  handlerMs: number;
  /** How long `forUser` may take. */
  forUserMs: number;
  /** How long a turn may wait for its page. */
  waitingMs: number;
  /** How often a step is tried again after a 429, a 5xx or a lost connection. */
  modelRetries: number;
  /** How long a model may send nothing. */
  modelSilenceMs: number;
  /** How long a model may take over one step, with all its tries. */
  modelStepMs: number;
  /** How long a step's server may be silent before another takes the step over. */
  leaseMs: number;
  /** How often one step may be taken over. */
  takeovers: number;
  /** How often a stream sends something, so that proxies and the page know that it is alive. */
  heartbeatMs: number;
  /** How long `close` lets running steps finish before it hands them over. */
  shutdownMs: number;
}

/**
 * The limits that may differ from one user to the next. The others protect the process or the
 * database, and apply before a user's settings are known.
 */
const VARY_BY_USER = [
  "steps",
  "callsPerStep",
  "outputTokens",
  "reasoningTokens",
  "historyTokens",
  "messageCharacters",
  "fileBytes",
  "filesPerMessage",
  "contextCharacters",
  "catalogFunctions",
  "catalogBytes",
  "turnsPerMinute",
  "turnsPerMinutePerAddress",
  "catalogsPerMinute",
  "tokensPerDay",
  "tokensPerDayPerUser",
  "storedBytesPerDay",
  "storedBytesPerDayPerUser",
  "visitorPercent",
  "handlerMs",
  "modelRetries",
  "modelSilenceMs",
  "modelStepMs",
] as const;

/** The limits that `forUser` can set. */
export type UserLimits = Pick<Limits, (typeof VARY_BY_USER)[number]>;

const MAY_BE_ZERO =
  /Per(Minute|Day|User)|^(filesPerMessage|modelRetries|reasoningTokens|takeovers|shutdownMs)$/;

export function resolveLimits(given: Partial<Limits> = {}, { hasSignIn = false } = {}): Limits {
  const turnsPerMinute = given.turnsPerMinute ?? 30;
  // A factor for the defaults that `turnsPerMinute: 0` turns off.
  const rated = turnsPerMinute === 0 ? 0 : 1;
  const longestField = Math.max(given.contextCharacters ?? 0, given.resultBytes ?? 0);
  const limits: Limits = {
    steps: 25,
    callsPerStep: 32,
    outputTokens: 8_192,
    reasoningTokens: 24_576,
    historyTokens: 60_000,
    resultBytes: DEFAULT_RESULT_BYTES,
    messageCharacters: 32_000,
    fileBytes: 10 * 2 ** 20,
    filesPerMessage: 10,
    contextCharacters: 32_000,
    catalogFunctions: 2_000,
    catalogBytes: 4 * 2 ** 20,
    catalogsPerOwner: 50,
    bodyBytes: 8 * 2 ** 20,
    bodyLevels: 100,
    bodyValues: 500_000,
    // A value takes two characters with its comma, so what fits its own limit fits this one.
    fieldValues: Math.max(30_000, Math.ceil(longestField / 2)),
    bodyMs: 5_000,
    turnsPerMinute,
    turnsPerMinutePerAddress: 4 * turnsPerMinute,
    catalogsPerMinute: 4 * turnsPerMinute,
    tokensPerDay: rated * 60_000_000,
    tokensPerDayAllTenants: rated * 600_000_000,
    tokensPerDayPerUser: rated * 12_000_000,
    storedBytesPerDay: rated * 2 * 2 ** 30,
    storedBytesPerDayAllTenants: rated * 20 * 2 ** 30,
    storedBytesPerDayPerUser: rated * 128 * 2 ** 20,
    embeddedTextsPerDay: rated * 50_000,
    embeddedTextsPerDayPerUser: rated * 5_000,
    embeddingMs: 1_500,
    visitorPercent: hasSignIn ? 50 : 100,
    busyMsPerMinute: rated * 6_000,
    streamsPerUser: rated * 200,
    requestsPerUser: rated * 4,
    responseBytesPerUser: rated * 32 * 2 ** 20,
    readerMs: 30_000,
    handlerMs: DEFAULT_HANDLER_MS,
    forUserMs: 10_000,
    waitingMs: 24 * 3_600_000,
    modelRetries: 3,
    modelSilenceMs: 120_000,
    modelStepMs: 600_000,
    leaseMs: 10_000,
    takeovers: 5,
    heartbeatMs: 10_000,
    shutdownMs: 5_000,
  };
  return overlay(limits, given);
}

export function withUserLimits(server: Limits, given: Partial<UserLimits>): Limits {
  const limits = overlay(server, given);
  for (const name of Object.keys(given) as (keyof Limits)[]) {
    if (limits[name] === server[name] || VARY_BY_USER.some((known) => known === name)) continue;
    throw new TypeError(
      `limits.${name} is the same for all users, so set it on the server. These can differ: ${VARY_BY_USER.join(", ")}.`,
    );
  }
  return limits;
}

/** Throws for a bad one among those given. */
function overlay(base: Limits, given: Partial<Limits>): Limits {
  const limits = { ...base };
  for (const [name, value] of Object.entries(given)) {
    if (!Object.hasOwn(limits, name)) {
      throw new TypeError(
        `There is no limit "${name}". The limits are ${Object.keys(limits).join(", ")}.`,
      );
    }
    if (value === undefined) continue;
    const least = MAY_BE_ZERO.test(name) ? 0 : 1;
    if (!Number.isSafeInteger(value) || value < least) {
      throw new TypeError(
        `limits.${name} must be a whole number of at least ${least}, not ${value}.`,
      );
    }
    if (name.endsWith("Ms") && value > LONGEST_TIMER_MS)
      throw new TypeError(`limits.${name} can be at most ${LONGEST_TIMER_MS}, which is 24 days.`);
    limits[name as keyof Limits] = value;
  }
  return limits;
}
