import { hasEnded } from "../../protocol/wire.js";
import type { Runs } from "./runs.js";
import type { Turn } from "./turn.js";
import type { TurnLog } from "./turn-log.js";

/** Notifications are only hints, so a turn that runs elsewhere is also read this often. */
const POLL_MS = 1_000;

export type WatchEvent =
  { type: "turn"; turn: Turn } | { type: "text"; attempt: number; offset: number; text: string };

export interface WatchOptions {
  /** `waiting` also ends the stream when the turn waits for its page. */
  until: "waiting" | "ended";
  signal: AbortSignal;
}

/**
 * The turn as it is now, then its changes. Each round reports only the latest state and all the new
 * text, so a slow reader makes nothing pile up. It ends early if the turn is deleted.
 */
export async function* watchTurn(
  turnId: string,
  { until, signal }: WatchOptions,
  log: TurnLog,
  runs: Runs,
): AsyncGenerator<WatchEvent, void> {
  let latest: { turn: Turn; draft: string } | undefined;
  let stale = true;
  let news = false;
  let wake = (): void => {};
  const notice = (): void => {
    // Not at once, so that the deltas of one network packet leave as one event.
    if (!news) setImmediate(() => wake());
    news = true;
  };
  const see = (next: { turn: Turn; draft: string }): void => {
    if (next.turn.revision >= (latest?.turn.revision ?? 0)) latest = next;
  };
  const unsubscribe = log.subscribe(turnId, (item) => {
    if (item.type === "turn") see({ turn: item.turn, draft: "" });
    stale ||= item.type === "hint";
    notice();
  });
  const poll = setInterval(() => {
    if (latest && runs.has(latest.turn)) return;
    stale = true;
    notice();
  }, POLL_MS);
  signal.addEventListener("abort", notice);

  try {
    for (let revision = -1, attempt = -1, offset = 0; !signal.aborted; ) {
      news = false;
      if (stale) {
        stale = false;
        const stored = await log.read(turnId);
        if (!stored) return;
        see(stored);
      }
      const current = latest as NonNullable<typeof latest>;
      const { turn } = current;
      if (turn.revision > revision) {
        if (turn.attempt !== attempt) offset = 0;
        ({ revision, attempt } = turn);
        yield { type: "turn", turn };
        if (hasEnded(turn.status) || (turn.status === "WAITING" && until === "waiting")) return;
      }
      const draft = runs.draftOf(current);
      if (draft.length > offset) {
        yield { type: "text", attempt, offset, text: draft.slice(offset) };
        offset = draft.length;
      }
      if (!news) {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
    }
  } finally {
    unsubscribe();
    clearInterval(poll);
    signal.removeEventListener("abort", notice);
  }
}
