// Decides which page acts on a turn. A wrong answer can't run a handler twice, since the journal
// alone sees to that. It would only have the wrong tab ask for approvals, or none go on.
import { pause, within } from "../../base/waiting.js";
import type { Services } from "../services.js";
import { takeOver } from "../turn/transitions.js";
import type { OutboxEntry, TurnRecord } from "../turn/turn-record.js";
import { type Handover, lockName } from "./handover.js";
import { Outbox } from "./outbox.js";
import { inBrowser } from "./page-lifecycle.js";

/** The wait for a handover is counted in looks, not in time, so that it stretches on a busy machine. */
const LOOKS = 40;
const LOOK_MS = 50;

/** A browser that doesn't say who holds a lock within this time counts as having no locks. */
const LOCK_QUERY_MS = 1_000;

/** Takes over a turn that this page found in the outbox, or concedes it. Resolves with whether it took it. */
export async function inheritTurn(
  { turns, memory, handover }: Services,
  current: () => TurnRecord,
  signal: AbortSignal,
): Promise<boolean> {
  const outbox = new Outbox(memory);
  const caughtUp = (): TurnRecord => {
    turns.change(current().turnId, (turn) => outbox.catchUp(turn));
    return current();
  };
  // Any tab may stop a turn.
  const takesIt = (await inherits(handover, caughtUp, signal)) || current().stop === true;
  turns.change(current().turnId, (turn) =>
    takesIt ? takeOver(turn, handover.latestVersion(turn.turnId) ?? 0) : concede(turn),
  );
  return takesIt;
}

/** The turn has turned out to be another tab's, and so has all that the outbox held of it. */
function concede(turn: TurnRecord): TurnRecord {
  return {
    ...turn,
    role: "watching",
    queued: false,
    retry: undefined,
    regenerate: undefined,
    results: {},
    answers: {},
  };
}

/** Whether a tab of this browser had the turn, and none has it now. */
export async function isUnattended(handover: Handover, turnId: string): Promise<boolean> {
  if (!inBrowser() || handover.latestVersion(turnId) === undefined) return false;
  const isLocked = await isHeld(turnId);
  return isLocked === undefined ? handover.isLeft(turnId) : !isLocked;
}

/**
 * Whether this page is to act on a turn that it found in the outbox, or only to watch it.
 * Duplicating a tab copies its outbox. The copy lacks the handover mark, or has an older version.
 */
async function inherits(
  handover: Handover,
  readEntry: () => OutboxEntry,
  signal: AbortSignal,
): Promise<boolean> {
  const { turnId } = readEntry();
  const isCurrent = (): boolean => readEntry().version >= (handover.latestVersion(turnId) ?? 0);
  for (let look = 0; look < LOOKS && !signal.aborted; look++) {
    // The lock is asked about last: doing so before the last page has let go of it would evict
    // that page from the back/forward cache.
    if (isCurrent() && readEntry().handedOver && !(await isHeld(turnId))) return true;
    await pause(LOOK_MS, signal);
  }
  // With no handover, this tab is a duplicate, or else its last page crashed and freed the lock.
  return (readEntry().handedOver || (await isHeld(turnId)) === false) && isCurrent();
}

/** Undefined where there are no Web Locks, as on plain HTTP. */
async function isHeld(turnId: string): Promise<boolean | undefined> {
  if (!inBrowser()) return undefined;
  const locks = await within(LOCK_QUERY_MS, navigator.locks?.query()).catch(() => undefined);
  return locks?.held?.some(({ name }) => name === lockName(turnId));
}
