// Decides what leaves the model's context, and when. Pure: `build-context.ts` carries the plan out.
import type { Pace } from "../base/pacer.js";
import type { HistoryWindow, Turn } from "../turn/turn.js";
import { turnLength } from "../turn/turn-length.js";
import { CLEARED_BYTES } from "./cleared-results.js";
import { wordHistory } from "./history.js";

/** Token counts for the messages of a request. */
export interface HistoryBudget {
  /** All that the model can take. */
  most: number;
  /** Where shortening starts, since a long prompt is paid for again at every step. */
  usual: number;
  /** The longest that a summary may be. */
  summary: number;
}

/** Every step reads the window's turns whole, so cleared results can't pile up without end. */
const MOST_STORED_CHARACTERS = 2_000_000;

export function historyBudget(most: number, historyTokens: number): HistoryBudget {
  const usual = Math.min(historyTokens, most * 0.8);
  return { most, usual, summary: Math.ceil(Math.min(3_000, Math.max(100, usual / 8))) };
}

/**
 * A narrower window for a history of `size` tokens, or the turn's own if none is due. Each
 * shortening breaks the prompt cache, so it frees enough to last for many steps.
 */
export async function planWindow(
  earlier: Turn[],
  turn: Turn,
  size: number,
  budget: HistoryBudget,
  pace: Pace,
): Promise<HistoryWindow> {
  const isHeavy = storedSize(earlier) > MOST_STORED_CHARACTERS;
  if (size <= budget.usual && !isHeavy) return turn.window;
  if (size <= budget.most && earlier.length === 0) return turn.window;

  const sizeWith = async (window: HistoryWindow): Promise<number> =>
    (await wordHistory(earlier, { ...turn, window }, "", pace)).tokens;
  let window = turn.window;
  // The turn in progress needs its results, so only a full window shortens it.
  const own = await sizeWith({ ...window, first: turn.position, summary: undefined });
  const isFull = size > budget.most;
  if (!isFull && !isHeavy && size - own < budget.usual / 3) return turn.window;
  const room = Math.max(budget.usual / 2 - own, budget.usual / 6);

  // 1. Clear old results. The previous turn's go last, since a follow-up is usually about them.
  const previous = earlier.at(-1)?.position ?? turn.position;
  for (const clearedBefore of [previous, turn.position]) {
    if (clearedBefore > (window.clearedBefore ?? 0)) window = { ...window, clearedBefore };
    if ((await sizeWith(window)) <= Math.min(own + room, budget.most)) break;
  }

  // 2. Give up the oldest turns to the summary. Whole turns go, so no call loses its result.
  if (isHeavy || (await sizeWith(window)) > own + room) {
    const fits = async ({ position: first }: Turn, index: number): Promise<boolean> =>
      storedSize(earlier.slice(index)) <= MOST_STORED_CHARACTERS / 4 &&
      (await sizeWith({ ...window, first, summary: undefined })) <= own + room / 2;
    window = { ...window, first: (await findFirst(earlier, fits))?.position ?? previous };
  }

  // 3. If the model still can't take it, cut this turn's results. The previous turn's words go only
  // if they take up much of the window, or nothing else helps.
  const withSummary = async (next: HistoryWindow): Promise<number> =>
    next.first > turn.window.first
      ? (await sizeWith({ ...next, summary: undefined, gap: undefined })) + budget.summary
      : await sizeWith(next);
  if ((await withSummary(window)) > budget.most) {
    const alone = { ...window, first: turn.position };
    if ((await sizeWith(window)) - (await sizeWith(alone)) > budget.most / 3) window = alone;
    if ((await withSummary(window)) > budget.most)
      window = await cutResults(window, turn, budget, withSummary);
    if ((await withSummary(window)) > budget.most) window = { ...window, first: turn.position };
  }

  const isShorter = window.first > turn.window.first || (await sizeWith(window)) < size;
  return isShorter ? { ...window, epoch: window.epoch + 1 } : turn.window;
}

/** Clears the results of the turn's earlier steps, and cuts the last step's as little as will do. */
async function cutResults(
  window: HistoryWindow,
  { steps }: Turn,
  { most }: HistoryBudget,
  sizeWith: (window: HistoryWindow) => Promise<number>,
): Promise<HistoryWindow> {
  const start = window.cut?.steps === steps.length ? window.cut.bytes : Math.ceil(most * 8);
  const cutTo = (bytes: number): HistoryWindow => ({
    ...window,
    cut: { bytes, steps: steps.length },
  });
  const cuts: HistoryWindow[] = [];
  for (let bytes = start; bytes > CLEARED_BYTES; bytes = Math.floor(bytes * 0.8))
    cuts.push(cutTo(bytes));
  const fits = async (cut: HistoryWindow): Promise<boolean> => (await sizeWith(cut)) <= most * 0.7;
  return (await findFirst(cuts, fits)) ?? cutTo(CLEARED_BYTES);
}

function storedSize(turns: Turn[]): number {
  return turns.reduce((sum, turn) => sum + turnLength(turn), 0);
}

/** A binary search, for a test that holds for every item after the first that passes it. */
async function findFirst<Item>(
  items: Item[],
  passes: (item: Item, index: number) => Promise<boolean>,
): Promise<Item | undefined> {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (await passes(items[middle] as Item, middle)) high = middle;
    else low = middle + 1;
  }
  return items[low];
}
