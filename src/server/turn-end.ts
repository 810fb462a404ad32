// The `onTurnEnd` option: what it is given, and how it is kept from harming a turn.

import { within } from "../base/waiting.js";
import type { Message } from "../client/snapshot.js";
import { describeHookFault, type Logger } from "./base/logger.js";
import { outsideRequests } from "./base/outside-requests.js";
import type { WireOptions } from "./http/native/to-wire.js";
import type { Turn, User } from "./turn/turn.js";
import type { EndListener } from "./turn/turn-writer.js";
import { turnMessages } from "./turn-messages.js";

type EndStatus = "DONE" | "CANCELED" | "ERROR";

export interface TurnEnd<SignedIn = User> {
  /** Undefined for a visitor. */
  user: SignedIn | undefined;
  tenant: string | undefined;
  conversationId: string;
  status: EndStatus;
  /** The user's message and the answer, as the client has them. */
  messages: [Message, Message];
  /** The tokens of this ending alone. A retry or a regeneration ends the same turn again. */
  usage: Turn["usage"];
}

/**
 * Called by whichever server stores an ending, outside any request. The user doesn't wait for it,
 * and a throw is only logged.
 */
export type OnTurnEnd<SignedIn = User> = (end: TurnEnd<SignedIn>) => unknown;

export interface TurnEndOptions extends WireOptions {
  /** How long a call of the hook may keep `settled` waiting. */
  handlerMs: number;
  logger: Logger;
}

export function turnEndListener(onTurnEnd: OnTurnEnd, options: TurnEndOptions): EndListener {
  const running = new Set<Promise<unknown>>();

  async function run(turn: Turn, user: User | undefined): Promise<void> {
    try {
      await outsideRequests(async () => onTurnEnd(toTurnEnd(turn, user, options)));
    } catch (error) {
      options.logger.error({ turnId: turn.id, ...describeHookFault(error) }, "onTurnEnd threw");
    }
  }

  return {
    notify(turn, user) {
      const call = within(options.handlerMs, run(turn, user)).finally(() => running.delete(call));
      running.add(call);
    },
    async settled() {
      await Promise.all(running);
    },
  };
}

function toTurnEnd(turn: Turn, user: User | undefined, options: WireOptions): TurnEnd {
  const { tenant, conversationId, usage, usageAtReopening: before } = turn;
  const status = turn.status as EndStatus;
  return {
    user: structuredClone(user),
    tenant,
    conversationId,
    status,
    messages: turnMessages(turn, options),
    usage: {
      inputTokens: usage.inputTokens - (before?.inputTokens ?? 0),
      cachedInputTokens: usage.cachedInputTokens - (before?.cachedInputTokens ?? 0),
      outputTokens: usage.outputTokens - (before?.outputTokens ?? 0),
    },
  };
}
