// A stored turn as a file for `pagehand eval`.
import { Document, visit } from "yaml";
import type { Json, JsonObject } from "../../base/json.js";
import type { Catalog } from "../../protocol/catalog.js";
import type { SavedCase } from "../../protocol/console.js";
import { notFound } from "../base/errors.js";
import { NO_CATALOG } from "../context/catalogs.js";
import { CLEARED_BYTES, resultId, shortenOutcome } from "../context/cleared-results.js";
import { isShown } from "../context/history.js";
import { asTold } from "../context/result-text.js";
import type { TurnOutline } from "../turn/records.js";
import type { Store } from "../turn/store.js";
import { type Call, messageLabel, stepText, type Turn } from "../turn/turn.js";
import { declarationsOf, expectedCalls, lookUpResults } from "./case-calls.js";
import { MODULE_TO_FILL_IN, notesOn } from "./case-notes.js";

export async function saveCase(
  store: Store,
  conversationId: string,
  turnId: string,
): Promise<SavedCase> {
  const outlines = await store.records.outlineTurns(conversationId);
  const turn = outlines.some(({ id }) => id === turnId) && (await store.records.readTurn(turnId));
  if (!turn) throw notFound("turn");
  const earlier = await readEarlierTurns(store, turn, outlines);
  const catalogs = await readCatalogs(store, turn);
  const functions = catalogs?.flatMap((catalog) => catalog.functions);

  const file = {
    cases: [
      {
        request: messageLabel(turn),
        calls: expectedCalls(turn, functions),
        now: turn.preface.now,
        context: contextOf(turn),
        history: earlier.length > 0 ? earlier.map((past) => toPastTurn(past, turn)) : undefined,
      },
    ],
    results: lookUpResults(turn, functions),
    persona: catalogs?.[0]?.apps.flatMap(({ persona }) => persona || []).join("\n") || undefined,
    functions: catalogs ? catalogs.flatMap(declarationsOf) : MODULE_TO_FILL_IN,
  };
  const notes = notesOn(turn, earlier, catalogs);
  return { fileName: `case-${turn.id.slice(0, 8)}.yaml`, yaml: toYaml(file, notes), notes };
}

/** Those that the model was shown. For a replaced turn they may have been replaced too. */
async function readEarlierTurns(
  store: Store,
  turn: Turn,
  outlines: TurnOutline[],
): Promise<Turn[]> {
  const earlier: Turn[] = [];
  for (let later: Turn | undefined = turn; later && later.position > turn.window.first; ) {
    const position: number = later.position - 1;
    // A turn of schema 1 doesn't name the one before it. That is the first that was sent there.
    const id: string | undefined =
      later.follows ?? outlines.find((outline) => outline.position === position)?.id;
    later = id === undefined ? undefined : await store.records.readTurn(id);
    if (later && isShown(later)) earlier.push(later);
  }
  return earlier.reverse();
}

/** The page's catalog and the server's. Undefined if one has been dropped for lack of use. */
async function readCatalogs(store: Store, { setup }: Turn): Promise<Catalog[] | undefined> {
  const hashes = [setup.page, setup.server].filter((hash) => hash !== NO_CATALOG);
  const texts = await Promise.all(hashes.map((hash) => store.readCatalog(hash)));
  return texts.every((text) => text !== undefined)
    ? texts.map((text) => JSON.parse(text))
    : undefined;
}

/** An entry's key is its whole label, so that the model reads the same description. */
function contextOf({ preface }: Turn): JsonObject | undefined {
  const entries = preface.context.map(({ label, value }) => [label, parseValue(value)]);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** A turn of schema 1 stored its context as text, from which not every value could be read back. */
function parseValue(value: string): Json {
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

function toPastTurn(past: Turn, { window }: Turn): object {
  const isCleared = past.position < (window.clearedBefore ?? 0);
  const calls = past.steps.flatMap((step, stepIndex) =>
    step.calls.map((call, index) =>
      toPastCall(call, isCleared ? resultId(past.position, stepIndex, index) : undefined),
    ),
  );
  return {
    request: messageLabel(past),
    context: contextOf(past),
    calls: calls.length > 0 ? calls : undefined,
    answer: past.steps.map(stepText).filter(Boolean).join("\n\n") || undefined,
  };
}

/** `clearedAs` is set if the model had only the start of a long result. */
function toPastCall({ name, arguments: args, outcome }: Call, clearedAs?: string): object {
  if (!outcome) return { name, arguments: args, error: "The call has no result." };
  const told = asTold(outcome);
  const { result, error, status } = clearedAs
    ? shortenOutcome(told, CLEARED_BYTES, clearedAs)
    : told;
  const ending = status === "success" ? { result } : { error: error ?? status };
  return { name, arguments: outcome.arguments ?? args, ...ending };
}

function toYaml(file: object, notes: string[]): string {
  const document = new Document(file, { aliasDuplicateObjects: false });
  document.commentBefore = notes.map((note) => ` ${note}`).join("\n");
  visit(document, {
    // `eval` takes some text without quotes for a slip, such as one that opens with a curly quote.
    Scalar(_key, node) {
      if (typeof node.value === "string" && !/^[\w$.-]+$/.test(node.value))
        node.type = "QUOTE_DOUBLE";
    },
  });
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
}
