// The context stage: from the stored turns to the messages of one request. Whatever it decides is
// stored before it is used, so every server and every retry builds the same request.

import { pacer } from "../base/pacer.js";
import type { ModelMessage, ModelReply, Prompt, Sight } from "../models/model.js";
import { type HistoryWindow, messageFiles, type Turn } from "../turn/turn.js";
import { wordHistory } from "./history.js";
import { planFiles } from "./plan-files.js";
import { type HistoryBudget, planWindow } from "./plan-window.js";
import { describeGap, readSummary, summaryPrompt } from "./summary.js";

/** Bounds how long a user waits for summaries. What is left over waits for the next shortening. */
const MOST_SUMMARY_REQUESTS = 4;

/** How many turns that an earlier shortening left without a summary are taken up at once. */
const MOST_GAP_TURNS = 200;

/** What the stage needs done. Each rejects once the turn is stopped or taken over. */
export interface ContextEffects {
  /** The conversation's turns from position `from` up to but not including `to`. */
  loadTurns(from: number, to: number): Promise<Turn[]>;
  /** Asks the model, and charges the turn's user. */
  summarize(prompt: Prompt, tokens: number): Promise<ModelReply | "too_long" | "failed">;
  saveWindow(window: HistoryWindow): Promise<void>;
}

export interface Context {
  messages: ModelMessage[];
  /** An estimate of their size. */
  tokens: number;
  /** For `Step.prefix`. */
  prefix: string;
  /** The turns before this one that were loaded. */
  earlier: Turn[];
  /** The same turns through a narrower window, which isn't stored. */
  reword(window: HistoryWindow): Promise<Context>;
}

/** `prefixOf` identifies what precedes a step that was written in the given epoch. */
export async function buildContext(
  turn: Turn,
  budget: HistoryBudget,
  sight: Sight | undefined,
  prefixOf: (epoch: number) => string,
  effects: ContextEffects,
): Promise<Context> {
  const { first } = turn.window;
  const pace = pacer();
  const earlier = first < turn.position ? await effects.loadTurns(first, turn.position) : [];
  const contextWith = async (window: HistoryWindow): Promise<Context> => {
    const prefix = prefixOf(window.epoch);
    const worded = await wordHistory(earlier, { ...turn, window }, prefix, pace);
    return { ...worded, prefix, earlier, reword: contextWith };
  };

  // Files come first, so that no history is given up for one that the model won't be shown.
  const withFiles = planFiles(earlier, turn, sight, budget.most);
  const context = await contextWith(withFiles);
  let window = await planWindow(
    earlier,
    { ...turn, window: withFiles },
    context.tokens,
    budget,
    pace,
  );
  if (window === turn.window) return context;
  if (window.first > first) {
    const leaving = earlier.filter(({ position }) => position < window.first);
    window = { ...window, ...(await summarize(turn.window, leaving, budget, effects)) };
    if (leaving.some(hasFiles)) window = { ...window, hasEarlierFiles: true };
  }
  await effects.saveWindow(window);
  return contextWith(window);
}

function hasFiles(turn: Turn): boolean {
  const calls = turn.steps.flatMap((step) => step.calls);
  return messageFiles(turn).length > 0 || calls.some(({ outcome }) => outcome?.files?.length);
}

/** Folds the turns that leave the window into its summary. Those that it can't become the gap. */
async function summarize(
  window: HistoryWindow,
  leaving: Turn[],
  budget: HistoryBudget,
  effects: ContextEffects,
): Promise<Pick<HistoryWindow, "summary" | "gap">> {
  let { summary } = window;
  const from = summary?.before ?? 0;
  const to = Math.min(window.first, from + MOST_GAP_TURNS);
  const missed = from < to ? await effects.loadTurns(from, to) : [];
  // A summary covers the conversation from its start, so it can't skip turns that weren't loaded.
  let waiting = to < window.first ? missed : [...missed, ...leaving];

  let input = budget.most;
  for (let requests = 0; waiting.length > 0 && requests < MOST_SUMMARY_REQUESTS; requests++) {
    const { prompt, tokens, covered } = await summaryPrompt(summary?.text, waiting, {
      ...budget,
      input,
    });
    const reply = await effects.summarize(prompt, tokens);
    if (reply === "too_long") {
      input = tokens / 2;
      continue;
    }
    const text = reply === "failed" ? undefined : readSummary(reply, budget.summary);
    if (text === undefined) break;
    summary = { text, before: (waiting[covered - 1] as Turn).position + 1 };
    waiting = waiting.slice(covered);
  }

  const left = [...missed, ...leaving].filter(({ position }) => position >= (summary?.before ?? 0));
  return { summary, gap: left.length > 0 ? describeGap(left, budget.summary / 2) : undefined };
}
