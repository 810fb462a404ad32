// All that the ledger takes from one turn. It is a pure function of the turn.
import { shorten } from "../../../base/text.js";
import type { Feedback } from "../../../protocol/message-actions.js";
import { hasEnded, type TurnStatus } from "../../../protocol/wire.js";
import { messageFiles, messageText, stepText, type Turn } from "../../turn/turn.js";
import { tokensByModel } from "../../turn/usage.js";
import { timesOf } from "../../turn/user-waits.js";
import { type Counts, count, countDuration } from "./counts.js";
import { type FoundGap, findGaps } from "./find-gaps.js";
import {
  countFunctions,
  failureCodes,
  NAME_CHARACTERS,
  unprovenNamesOf,
} from "./function-calls.js";
import { dayOf } from "./periods.js";
import type { RankedKind } from "./tallies.js";
import { failureTerm, markTerm, wordTerms } from "./terms.js";

/** What a turn adds to the tallies. It is stored, so that exactly this can be taken off again. */
export interface Facts {
  /** The turn's, when it was read. */
  revision: number;
  status: TurnStatus;
  day: number;
  owner: string;
  tenant?: string;
  /** For its day's figures. */
  figures: Counts;
  ranked: [kind: RankedKind, name: string, counts: Counts][];
  /** The functions among `ranked` that may not exist. */
  unprovenNames: string[];
}

export interface Reading {
  facts: Facts;
  terms: string[];
  gaps: FoundGap[];
}

const ONCE: Counts = { total: 1 };

/** An unfinished turn counts with what it has done so far, and can be found by its message. */
export function readTurn(turn: Turn): Reading {
  const { revision, status, owner, tenant, setup, page } = turn;
  const calls = turn.steps
    .flatMap(({ calls }) => calls)
    .filter(({ outcome }) => outcome || hasEnded(status));
  const functions = countFunctions(calls);
  const feedback = feedbackOf(turn);
  const facts: Facts = {
    revision,
    status,
    day: dayOf(turn.createdAt),
    owner,
    tenant,
    figures: { turns: 1 },
    ranked: Array.from(functions, ([name, counts]) => ["function", name, counts]),
    unprovenNames: unprovenNamesOf(calls),
  };
  for (const { rating } of feedback) count(facts.figures, rating);
  countTokens(facts.figures, turn);
  const words = wordTerms(searchedTexts(turn).join("\n"));
  if (!hasEnded(status)) return { facts, terms: words, gaps: [] };

  const gaps = findGaps(turn);
  const updated = turn.steps.map(({ update }) => update?.catalog);
  for (const catalog of new Set([setup.page, setup.server, page.catalog, ...updated]))
    if (catalog) facts.ranked.push(["catalog", catalog, ONCE]);
  for (const { kind, key } of gaps) facts.ranked.push([kind, key, ONCE]);
  countEnding(facts.figures, turn);

  const terms = [
    ...words,
    markTerm("ending", turn.status),
    ...feedback.map(({ rating }) => markTerm("feedback", rating)),
    ...Array.from(functions.keys(), (name) => markTerm("function", name)),
    ...failureTerms(turn, functions),
    ...gaps.map(({ key }) => markTerm("gap", key)),
  ];
  return { facts, terms, gaps };
}

/** What a search by words looks through, the user's own words first. */
export function searchedTexts(turn: Turn): string[] {
  const sent = [messageText(turn), ...messageFiles(turn).map(({ name }) => name)];
  if (!hasEnded(turn.status)) return sent;
  return [
    ...sent,
    ...feedbackOf(turn).map(({ comment = "" }) => comment),
    ...turn.steps.map(stepText),
    ...(turn.ratedAnswers ?? []).map(({ text }) => text),
  ];
}

function feedbackOf(turn: Turn): Feedback[] {
  return [turn, ...(turn.ratedAnswers ?? [])].flatMap((answer) => answer.feedback ?? []);
}

function failureTerms({ status, error }: Turn, functions: Map<string, Counts>): string[] {
  const terms = new Set<string>();
  if (status === "ERROR" && error) terms.add(failureTerm(shorten(error.code, NAME_CHARACTERS)));
  for (const [name, counts] of functions) {
    for (const code of failureCodes(counts))
      terms.add(failureTerm(code)).add(failureTerm(code, name));
  }
  return [...terms];
}

function countEnding(figures: Counts, turn: Turn): void {
  const { status, error } = turn;
  const { timeToFirstText, timeToAnswer } = timesOf(turn);
  count(figures, status);
  if (status === "ERROR" && error) count(figures, `error:${shorten(error.code, NAME_CHARACTERS)}`);
  if (timeToFirstText !== undefined) countDuration(figures, "text", timeToFirstText);
  if (status === "DONE" && timeToAnswer !== undefined)
    countDuration(figures, "answer", timeToAnswer);
}

function countTokens(figures: Counts, turn: Turn): void {
  for (const { model, inputTokens, cachedInputTokens, outputTokens } of tokensByModel(turn)) {
    count(figures, `input:${model}`, inputTokens);
    count(figures, `cached:${model}`, cachedInputTokens);
    count(figures, `output:${model}`, outputTokens);
  }
}
