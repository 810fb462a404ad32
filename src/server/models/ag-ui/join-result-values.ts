import { setTimeout } from "node:timers/promises";
import type { AgentEvent } from "./events.js";

/** The two events are written one straight after the other, so this only has to cover the network. */
const PATIENCE_MS = 200;

/**
 * Gives each result the encrypted value that follows it, if one does. Pydantic AI says there that
 * the tool failed, and a card must not show a success first.
 */
export async function* joinResultValues(
  events: AsyncGenerator<AgentEvent, void>,
): AsyncGenerator<AgentEvent, void> {
  try {
    let next = events.next();
    for (;;) {
      const { value: event, done } = await next;
      if (done) return;
      if (event.type !== "TOOL_CALL_RESULT") {
        yield event;
        next = events.next();
        continue;
      }
      next = events.next();
      // If the stream has broken, the result still counts. The loop then meets the error again.
      const peeked = await Promise.race([next.catch(() => undefined), setTimeout(PATIENCE_MS)]);
      const following = peeked?.value;
      const isItsValue =
        following?.type === "REASONING_ENCRYPTED_VALUE" && following.entityId === event.messageId;
      yield isItsValue ? { ...event, encryptedValue: following.encryptedValue } : event;
    }
  } finally {
    // Not awaited: it would wait for a read that ends only when the connection is closed.
    events.return().catch(() => {});
  }
}
