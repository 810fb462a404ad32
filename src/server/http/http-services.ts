import type { Context } from "hono";
import type { ZodType } from "zod";
import type { Limits } from "../base/limits.js";
import type { Engine } from "../engine/engine.js";
import type { Store } from "../turn/store.js";
import type { Logger } from "../turn/telemetry.js";
import type { Caller } from "../turn/turn.js";

/** What each protocol's routes are built from. */
export interface HttpServices {
  engine: Engine;
  conversations: Pick<Store, "getConversation" | "listConversations" | "countConversations">;
  limits: Limits;
  logger: Logger;
  /** The signed-in user, or else the anonymous visitor that `secret` names. Throws a 401 or a 429. */
  caller(c: Context, secret: string | undefined): Promise<Caller>;
  /** Reads the JSON body at the caller's expense, or at the address's if only the body names the caller. */
  body<Body>(c: Context, caller: Caller | undefined, shape: ZodType<Body>): Promise<Body>;
}
