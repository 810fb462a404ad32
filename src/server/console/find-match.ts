// Why a conversation is in a filtered list: the turn that fits the filters best, and its words.
import { shorten } from "../../base/text.js";
import type { TurnFilter, TurnMatch } from "../../protocol/console.js";
import type { Pace } from "../base/pacer.js";
import { readTurn, searchedTexts } from "../store/ledger/read-turn.js";
import { markTermsOf, SEARCHED_CHARACTERS, wordTerms } from "../store/ledger/terms.js";
import type { Records } from "../turn/records.js";
import { messageLabel, type Turn } from "../turn/turn.js";

/** Of a conversation, only the latest turns are read, up to the one that reaches either. */
const MOST_TURNS = 50;
const MOST_BYTES = 2 ** 19;

const TEXT_CHARACTERS = 120;

/** A piece of a line that ends at a space, if it has one to end at. */
const PIECE = new RegExp(
  `\\S.{0,${TEXT_CHARACTERS - 1}}(?=\\s|$)|\\S.{0,${TEXT_CHARACTERS - 1}}`,
  "gu",
);

/** The filters may be met by different turns. Of those that meet the most, it takes the latest. */
export async function findMatch(
  records: Records,
  conversationId: string,
  filter: TurnFilter,
  pace: Pace,
): Promise<TurnMatch | undefined> {
  const words = wordTerms(filter.q ?? "");
  const wanted = [...words, ...markTermsOf(filter)];
  const outlines = await records.outlineTurns(conversationId);

  let best: { turn: Turn; hits: number } | undefined;
  let bytes = 0;
  for (const outline of outlines.slice(-MOST_TURNS).reverse()) {
    await pace();
    const turn = await records.readTurn(outline.id);
    const hits = turn ? countAmong(wanted, readTurn(turn).terms) : 0;
    if (turn && hits > (best?.hits ?? 0)) best = { turn, hits };
    bytes += outline.bytes;
    if (hits === wanted.length || bytes >= MOST_BYTES) break;
  }
  return best && { conversationId, turnId: best.turn.id, text: excerptOf(best.turn, words) };
}

/** The first piece with the most of the words, or else the start of the user's message. */
function excerptOf(turn: Turn, words: string[]): string {
  let best = { text: shorten(messageLabel(turn), TEXT_CHARACTERS), hits: 0 };
  const searched = searchedTexts(turn).join("\n").slice(0, SEARCHED_CHARACTERS);
  for (const [text] of searched.matchAll(PIECE)) {
    if (best.hits === words.length) break;
    const hits = countAmong(words, wordTerms(text));
    if (hits > best.hits) best = { text, hits };
  }
  return best.text;
}

function countAmong(wanted: string[], terms: string[]): number {
  const present = new Set(terms);
  return wanted.filter((term) => present.has(term)).length;
}
