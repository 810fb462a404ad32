import { hasEnded, type PreviewEvent } from "../../protocol/wire.js";
import { outsideRequests } from "../base/outside-requests.js";
import type { Turn } from "../turn/turn.js";
import type { TurnWriter } from "../turn/turn-writer.js";
import { PreviewReader, type Previews } from "./preview-reader.js";
import type { Runner } from "./runner.js";
import type { Sweeper } from "./sweeper.js";

/** Notifications are only hints, so a turn that runs elsewhere is also read this often. */
const POLL_MS = 1_000;

/** Text leaves at most 25 times a second. That reads as smooth, and a write for each token is most of a turn's CPU. */
const TEXT_MS = 40;

export type WatchEvent =
  | { type: "turn"; turn: Turn }
  | { type: "text"; attempt: number; offset: number; text: string }
  | PreviewEvent;

export interface WatchOptions {
  /** `waiting` also ends the stream when the turn waits for its page. */
  until: "waiting" | "ended";
  /** By default, a step in progress shows only its text. */
  previews?: Previews;
  signal: AbortSignal;
  /** Called when the watcher has found the step's server dead, and this one has taken the step. */
  onTakeover?(): void;
}

export interface WatchDependencies {
  writer: TurnWriter;
  runner: Runner;
  sweeper: Pick<Sweeper, "recover">;
}

/**
 * The turn as it is now, then its changes. Each round reports only the latest state and all the new
 * text, so a slow reader makes nothing pile up. It ends early if the turn is deleted.
 */
export async function* watchTurn(
  { id: turnId, revision: knownRevision }: Pick<Turn, "id" | "revision">,
  { until, previews, signal, onTakeover }: WatchOptions,
  { writer, runner, sweeper }: WatchDependencies,
): AsyncGenerator<WatchEvent, void> {
  const running = runner.current(turnId);
  // A process that was frozen may still believe that it runs a step which another has finished.
  let latest =
    running && running.revision >= knownRevision ? { turn: running, draft: "" } : undefined;
  /** The stored turn may be ahead of `latest`. */
  let mustRead = !latest;
  /** Something has happened since this round began, so the next one needn't wait. */
  let hasNews = false;
  let wake = (): void => {};
  let textSentAt = 0;
  let delayed: NodeJS.Timeout | undefined;
  const notice = (): void => {
    clearTimeout(delayed);
    delayed = undefined;
    hasNews = true;
    wake();
  };
  const see = (next: { turn: Turn; draft: string }): void => {
    if (next.turn.revision >= (latest?.turn.revision ?? 0)) latest = next;
  };
  const unsubscribe = writer.subscribe(turnId, (item) => {
    if (item.type === "turn") see({ turn: item.turn, draft: "" });
    mustRead ||= item.type === "hint";
    if (item.type !== "text") notice();
    else delayed ??= setTimeout(notice, Math.max(0, textSentAt + TEXT_MS - performance.now()));
  });
  const poll = setInterval(() => {
    if (latest && runner.has(latest.turn)) return;
    mustRead = true;
    notice();
  }, POLL_MS);
  signal.addEventListener("abort", notice);

  // What has been sent: a revision, and of one attempt its text up to an offset and its preview.
  let [revision, attempt, offset] = [-1, -1, 0];
  let reader = new PreviewReader(attempt, previews);
  try {
    while (!signal.aborted) {
      hasNews = false;
      if (mustRead) {
        mustRead = false;
        const stored = await writer.read(turnId);
        if (!stored) return;
        see(stored);
        if (stored.overdue) {
          await outsideRequests(() => sweeper.recover(stored));
          if (runner.current(turnId)) onTakeover?.();
        }
      }
      const current = latest as NonNullable<typeof latest>;
      const { turn } = current;
      if (turn.revision > revision) {
        if (turn.attempt !== attempt) {
          offset = 0;
          reader = new PreviewReader(turn.attempt, previews);
        }
        ({ revision, attempt } = turn);
        yield { type: "turn", turn };
        if (hasEnded(turn.status) || (turn.status === "WAITING" && until === "waiting")) return;
        // The turn may have changed while the reader took that, and text mustn't overtake the change.
        if (latest !== current) continue;
      }
      const draft = runner.draftOf(current);
      const preview = runner.previewOf(turn);
      const written: WatchEvent[] = reader.newReasoning(preview);
      if (draft.length > offset) {
        written.push({ type: "text", attempt, offset, text: draft.slice(offset) });
        offset = draft.length;
      }
      written.push(...reader.changedCalls(preview));
      if (written.length > 0) textSentAt = performance.now();
      yield* written;
      if (!hasNews) {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
    }
  } finally {
    unsubscribe();
    clearInterval(poll);
    clearTimeout(delayed);
    signal.removeEventListener("abort", notice);
  }
}
