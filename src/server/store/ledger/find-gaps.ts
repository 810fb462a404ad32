import { isObject } from "../../../base/json.js";
import { shorten } from "../../../base/text.js";
import type { GapKind } from "../../../protocol/console.js";
import { sha256 } from "../../base/hash.js";
import { HELP_PATH } from "../../help/addresses.js";
import { readWords, termOf } from "../../search/search-terms.js";
import { READ_DOCS, SCRIPT, SEARCH_DOCS } from "../../tools/built-in-tools.js";
import { type Call, messageLabel, type Turn } from "../../turn/turn.js";
import { type FunctionCall, functionCallsOf, isUnknownFunction } from "./function-calls.js";

const PAGE_CONTROL = ["readPage", "actOnPage", "pointAt"];

const LABEL_CHARACTERS = 120;
const EXAMPLE_CHARACTERS = 200;

/** A sign in one turn that something is missing. */
export interface FoundGap {
  kind: GapKind;
  /** The same for all of a group. It is a hash, so that the tallies hold nobody's words. */
  key: string;
  label: string;
  /** The start of the user's message. */
  text: string;
  comment?: string;
}

/** At most one for each key. */
export function findGaps(turn: Turn): FoundGap[] {
  const calls = turn.steps.flatMap((step) => step.calls);
  const made = calls.flatMap(functionCallsOf);
  const text = shorten(messageLabel(turn), EXAMPLE_CHARACTERS);
  const gaps = new Map<string, FoundGap>();

  function add(kind: GapKind, group: string, label: string, comment?: string): void {
    const key = sha256(`${kind} ${group}`).slice(0, 16);
    gaps.set(key, { kind, key, label: shorten(label, LABEL_CHARACTERS), text, comment });
  }

  for (const { name } of made.filter(isUnknownFunction))
    add("unknown-function", name.toLowerCase().replace(/[._-]/g, ""), name);

  // A turn that was stopped or failed may have been about to make its call, and an answer that
  // cites a help page has found what it searched for.
  if (turn.status === "DONE" && !turn.steps.some(({ sources }) => sources?.length)) {
    for (const query of fruitlessSearches(calls)) add("fruitless-search", gistOf(query), query);
  }

  if (made.some((call) => PAGE_CONTROL.includes(call.name) && !isUnknownFunction(call)))
    add("page-control", gistOf(text), text);

  const disliked = [...(turn.ratedAnswers ?? []), turn].findLast(
    ({ feedback }) => feedback?.rating === "down",
  );
  if (disliked) {
    const name = made.findLast(isAppFunction)?.name;
    const comment = disliked.feedback?.comment;
    const label = name === undefined ? "Answers without a function" : `Answers after ${name}`;
    add("thumbs-down", name ?? "", label, comment && shorten(comment, EXAMPLE_CHARACTERS));
  }
  return [...gaps.values()];
}

function isAppFunction(call: FunctionCall): boolean {
  return !isUnknownFunction(call) && call.name !== SCRIPT.name && !PAGE_CONTROL.includes(call.name);
}

function argumentOf(call: Call, name: string): string | undefined {
  const value = isObject(call.arguments) ? call.arguments[name] : undefined;
  return typeof value === "string" ? value : undefined;
}

function readsHelp(call: Call): boolean {
  if (call.name !== READ_DOCS.name || call.outcome?.status !== "success") return false;
  return argumentOf(call, "path")?.startsWith(HELP_PATH) ?? false;
}

/** The queries after which the model neither called a function nor read a help page. */
function fruitlessSearches(calls: Call[]): string[] {
  const lastUse = calls.findLastIndex(
    (call) => functionCallsOf(call).some(isAppFunction) || readsHelp(call),
  );
  return calls
    .slice(lastUse + 1)
    .filter(({ name }) => name === SEARCH_DOCS.name)
    .flatMap((call) => argumentOf(call, "query")?.trim() || []);
}

/** The same for texts that differ only in numbers, small words, endings and the order of words. */
function gistOf(text: string): string {
  const words = readWords(text, EXAMPLE_CHARACTERS).words.filter((word) => !/^\d+$/.test(word));
  return [...new Set(words.map(termOf))].sort().join(" ") || text.toLowerCase();
}
