import { pause } from "../../base/waiting.js";
import { Transport } from "../http/transport.js";
import type { Session } from "./session.js";

const FIRST_LOOK_MS = 1_000;
const LONGEST_LOOK_MS = 30_000;

/** Asks the server who the user is, less and less often, for as long as anything is parked. */
export async function awaitUser(session: Session, signal: AbortSignal): Promise<void> {
  for (let ms = FIRST_LOOK_MS; !signal.aborted; ms = Math.min(ms * 1.5, LONGEST_LOOK_MS)) {
    resumeParked(session);
    if (!session.parked.get()) return;
    // Any answer names the user.
    await new Transport(session.services).json("/conversations?limit=1").catch(() => {});
    await pause(ms, signal);
  }
}

/** Once the user is known, the parked turns go on if they are theirs. Otherwise they are dropped. */
export function resumeParked(session: Session): void {
  const { services, conversation, ownTurns, ready } = session;
  const parked = session.parked.get();
  if (!parked) return;
  const { owner } = services.memory.tab;
  const hasExpired = Date.now() >= parked.until;
  if (owner === undefined && !hasExpired) return;
  session.parked.set(undefined);
  if (hasExpired || owner !== parked.owner) return;

  ownTurns.inherit(parked.entries, ready.promise);
  if (conversation.id !== undefined) return;
  conversation.select(parked.entries[0]?.conversationId);
  void conversation.refresh();
}
