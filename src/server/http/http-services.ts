import type { Context } from "hono";
import type { ZodType } from "zod";
import type { FileRules } from "../../protocol/files.js";
import type { Limits } from "../base/limits.js";
import type { Logger } from "../base/logger.js";
import type { Engine } from "../engine/engine.js";
import { accountOf } from "../quotas/quotas.js";
import { RequestQueue } from "../quotas/request-queue.js";
import type { Meter } from "../quotas/throttle.js";
import type { Store } from "../turn/store.js";
import type { Caller } from "../turn/turn.js";
import type { FindAddress } from "./client-address.js";
import { type IdentityOptions, identify } from "./identity.js";
import { type BodyLimit, readBody, readBytes } from "./read-body.js";
import { type Form, readForm } from "./read-form.js";
import { Replies } from "./replies.js";

/** What any request is taken to cost, so that a flood of cheap ones is limited too. */
const REQUEST_MS = 1;

/** What a file's bytes cost beside JSON's. A message with ten large files must fit in a minute's share. */
const UPLOAD_WEIGHT = 0.5;

/** What each protocol's routes are built from. */
export interface HttpServices {
  engine: Engine;
  conversations: Pick<
    Store,
    | "getConversation"
    | "listConversations"
    | "countConversations"
    | "latestTurn"
    | "listTurnVersions"
  >;
  replies: Replies;
  limits: Limits;
  logger: Logger;
  showReasoning: boolean;
  /**
   * The signed-in user, or else the anonymous visitor that `secret` names. It waits for a place
   * among that caller's requests, and throws a 401 or a 429.
   */
  caller(c: Context, secret: string | undefined): Promise<Caller>;
  /** Reads the JSON body at the caller's expense, or at the address's if only the body names the caller. */
  body<Body>(c: Context, caller: Caller | undefined, shape: ZodType<Body>): Promise<Body>;
  /** Reads a body that is a file, at the caller's expense. */
  upload(c: Context, caller: Caller, limit: BodyLimit): Promise<Buffer<ArrayBuffer>>;
  /** The same for a form with a message's files. */
  form(c: Context, caller: Caller, rules: FileRules): Promise<Form>;
  /** Gives up the request's place, if it has one. The app calls it when a route has answered. */
  leave(c: Context): void;
}

interface HttpServicesOptions {
  engine: Engine;
  store: Store;
  limits: Limits;
  logger: Logger;
  showReasoning: boolean;
  identity: IdentityOptions;
  findAddress: FindAddress;
}

export function createHttpServices(options: HttpServicesOptions): HttpServices {
  const { engine, store, limits, logger, identity, findAddress } = options;
  const queue = new RequestQueue(limits.requestsPerUser);
  const places = new WeakMap<Context, () => void>();

  async function enter(c: Context, caller: Caller, costMs: number): Promise<void> {
    places.set(c, await queue.enter(accountOf(caller)));
    // Only now, since the requests ahead of this one may have spent the caller's share of the event loop.
    engine.meter(caller).admit(costMs);
  }

  function leave(c: Context): void {
    places.get(c)?.();
    places.delete(c);
  }

  async function readFiles<Body>(
    c: Context,
    caller: Caller,
    read: (meter: Pick<Meter, "admit">) => Promise<Body>,
  ): Promise<Body> {
    const meter = engine.meter(caller);
    leave(c);
    const body = await read({ admit: (ms) => meter.admit(ms * UPLOAD_WEIGHT) });
    await enter(c, caller, 0);
    return body;
  }

  return {
    engine,
    conversations: store,
    replies: new Replies({ engine, store, limits }),
    limits,
    logger,
    showReasoning: options.showReasoning,
    leave,
    async caller(c, secret) {
      const address = findAddress(c.req.raw, c.env);
      const caller = { ...(await identify(c.req.raw, secret, identity)), address };
      await enter(c, caller, REQUEST_MS);
      return caller;
    },
    async body(c, caller, shape) {
      const payer = caller ?? { owner: "", address: findAddress(c.req.raw, c.env) };
      const meter = caller || payer.address !== undefined ? engine.meter(payer) : undefined;
      // A slow upload mustn't keep the caller's other requests waiting.
      leave(c);
      const body = await readBody(c.req.raw, shape, limits, meter);
      if (caller) await enter(c, caller, 0);
      return body;
    },
    upload: (c, caller, limit) =>
      readFiles(c, caller, (meter) => readBytes(c.req.raw, limit, limits, meter)),
    form: (c, caller, rules) =>
      readFiles(c, caller, (meter) => readForm(c.req.raw, { ...limits, ...rules }, meter)),
  };
}
