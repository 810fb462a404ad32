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

/** What each stage of a shortening works with. */
interface Shortening {
  earlier: Turn[];
  turn: Turn;
  budget: HistoryBudget;
  /** The tokens of the history through a window. */
  sizeWith(window: HistoryWindow): Promise<number>;
  /** The tokens of the turn in progress. */
  ownSize: number;
  /** The tokens that the earlier turns may keep. */
  room: number;
}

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
  // The turn in progress needs its results, so only a full window shortens it.
  const ownSize = await sizeWith({ ...turn.window, first: turn.position, summary: undefined });
  const isFull = size > budget.most;
  if (!isFull && !isHeavy && size - ownSize < budget.usual / 3) return turn.window;
  const room = Math.max(budget.usual / 2 - ownSize, budget.usual / 6);
  const shortening = { earlier, turn, budget, sizeWith, ownSize, room };

  let window = await clearOldResults(shortening);
  if (isHeavy || (await sizeWith(window)) > ownSize + room)
    window = await giveUpOldTurns(window, shortening);
  if (await overflows(window, shortening)) window = await shortenNewest(window, shortening);

  const isShorter = window.first > turn.window.first || (await sizeWith(window)) < size;
  return isShorter ? { ...window, epoch: window.epoch + 1 } : turn.window;
}

/** The previous turn's results go last, since a follow-up is usually about them. */
async function clearOldResults(shortening: Shortening): Promise<HistoryWindow> {
  const { turn, budget, sizeWith, ownSize, room } = shortening;
  let { window } = turn;
  for (const clearedBefore of [previousPosition(shortening), turn.position]) {
    if (clearedBefore > (window.clearedBefore ?? 0)) window = { ...window, clearedBefore };
    if ((await sizeWith(window)) <= Math.min(ownSize + room, budget.most)) break;
  }
  return window;
}

/** Leaves the oldest turns to the summary. Whole turns go, so no call loses its result. */
async function giveUpOldTurns(
  window: HistoryWindow,
  shortening: Shortening,
): Promise<HistoryWindow> {
  const { earlier, sizeWith, ownSize, room } = shortening;
  const fits = async ({ position: first }: Turn, index: number): Promise<boolean> =>
    storedSize(earlier.slice(index)) <= MOST_STORED_CHARACTERS / 4 &&
    (await sizeWith({ ...window, first, summary: undefined })) <= ownSize + room / 2;
  const oldestKept = await findFirst(earlier, fits);
  return { ...window, first: oldestKept?.position ?? previousPosition(shortening) };
}

/**
 * For a history that the model still can't take: cuts this turn's results. The previous turn's words
 * go only if they take up much of the window, or nothing else helps.
 */
async function shortenNewest(wide: HistoryWindow, shortening: Shortening): Promise<HistoryWindow> {
  const { turn, budget, sizeWith } = shortening;
  const alone = { ...wide, first: turn.position };
  const earlierSize = (await sizeWith(wide)) - (await sizeWith(alone));
  let window = earlierSize > budget.most / 3 ? alone : wide;
  if (await overflows(window, shortening)) window = await cutResults(window, shortening);
  return (await overflows(window, shortening)) ? { ...window, first: turn.position } : window;
}

/** Clears the results of the turn's earlier steps, and cuts the last step's as little as will do. */
async function cutResults(window: HistoryWindow, shortening: Shortening): Promise<HistoryWindow> {
  const steps = shortening.turn.steps.length;
  const { most } = shortening.budget;
  const start = window.cut?.steps === steps ? window.cut.bytes : Math.ceil(most * 8);
  const cutTo = (bytes: number): HistoryWindow => ({ ...window, cut: { bytes, steps } });
  const cuts: HistoryWindow[] = [];
  for (let bytes = start; bytes > CLEARED_BYTES; bytes = Math.floor(bytes * 0.8))
    cuts.push(cutTo(bytes));
  const fits = async (cut: HistoryWindow): Promise<boolean> =>
    (await sizeWithSummary(cut, shortening)) <= most * 0.7;
  return (await findFirst(cuts, fits)) ?? cutTo(CLEARED_BYTES);
}

async function overflows(window: HistoryWindow, shortening: Shortening): Promise<boolean> {
  return (await sizeWithSummary(window, shortening)) > shortening.budget.most;
}

/** A window that gives up turns gets a new summary, which is counted at its longest. */
async function sizeWithSummary(
  window: HistoryWindow,
  { turn, budget, sizeWith }: Shortening,
): Promise<number> {
  if (window.first <= turn.window.first) return sizeWith(window);
  return (await sizeWith({ ...window, summary: undefined, gap: undefined })) + budget.summary;
}

function previousPosition({ earlier, turn }: Shortening): number {
  return earlier.at(-1)?.position ?? turn.position;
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
