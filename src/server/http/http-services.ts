import type { Context } from "hono";
import type { Engine } from "../turn/engine.js";
import type { Limits } from "../turn/limits.js";
import type { Store } from "../turn/store.js";
import type { Logger } from "../turn/telemetry.js";
import type { Meter } from "../turn/throttle.js";
import type { Caller } from "../turn/turn.js";

/** What each protocol's routes are built from. */
export interface HttpServices {
  engine: Engine;
  conversations: Pick<Store, "getConversation" | "listConversations" | "countConversations">;
  limits: Limits;
  logger: Logger;
  /** The signed-in user, or else the anonymous visitor that `secret` names. Throws a 401 or a 429. */
  caller(c: Context, secret: string | undefined): Promise<Caller>;
  /** For a body that must be read to learn who the visitor is. */
  addressMeter(c: Context): Meter | undefined;
}
