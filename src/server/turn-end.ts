// The `onTurnEnd` option: what it is given, and how it is kept from harming a turn.

import { within } from "../base/waiting.js";
import type { Message, MessagePart } from "../client/snapshot.js";
import { toCallPart } from "../client/turn/call-part.js";
import { contentOf, newRecord } from "../client/turn/turn-record.js";
import { AgentError } from "../protocol/errors.js";
import { sourcesOf } from "../protocol/sources.js";
import type { WireTurn } from "../protocol/wire.js";
import { describeHookFault, type Logger } from "./base/logger.js";
import { outsideRequests } from "./base/outside-requests.js";
import { toWire, type WireOptions } from "./http/native/to-wire.js";
import type { Turn, User } from "./turn/turn.js";
import type { EndListener } from "./turn/turn-writer.js";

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
  // Copies, since streams may still be sending the turn.
  const wire: WireTurn = JSON.parse(JSON.stringify(toWire(turn, 0, options)));
  return {
    user: structuredClone(user),
    tenant,
    conversationId,
    status,
    messages: toMessages(wire, status),
    usage: {
      inputTokens: usage.inputTokens - (before?.inputTokens ?? 0),
      cachedInputTokens: usage.cachedInputTokens - (before?.cachedInputTokens ?? 0),
      outputTokens: usage.outputTokens - (before?.outputTokens ?? 0),
    },
  };
}

/** `client/turn/to-messages.ts` for an ended turn. That one would bring the whole client along. */
function toMessages(turn: WireTurn, status: EndStatus): TurnEnd["messages"] {
  const { id, conversationId, createdAt, text, files = [], standing, feedback, error } = turn;
  const record = newRecord({ turnId: id, conversationId, text, server: turn }, createdAt);
  const question: Message = {
    id: `${id}-user`,
    conversationId,
    createdAt,
    role: "user",
    content: text,
    status: "DONE",
    parts: [...textParts("text", text), ...files],
    ...(standing && { standingActions: standing }),
  };
  const answer: Message = {
    id,
    conversationId,
    createdAt,
    role: "assistant",
    content: contentOf(record),
    status,
    parts: turn.steps.flatMap((step) => [
      ...textParts("reasoning", step.reasoning),
      ...textParts("text", step.text),
      ...step.calls.map((call) => toCallPart(record, call)),
    ]),
    ...(turn.warnings.some(({ code }) => code === "answer_cut") && { truncated: true }),
    ...sourcesOf(turn.steps),
    ...(feedback && { feedback }),
    ...(error && { error: new AgentError(error) }),
  };
  return [question, answer];
}

function textParts(type: "text" | "reasoning", text: string | undefined): MessagePart[] {
  return text ? [{ type, text }] : [];
}
