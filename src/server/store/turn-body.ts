// A turn as it is stored. Its JSON is the `body` of its row, which every transition writes again.
// A call's outcome never changes, so a large one is written once, in a row of `pagehand_results`.
import { randomUUID } from "node:crypto";
import { type Kysely, type RawBuilder, sql } from "kysely";
import type { Outcome } from "../../protocol/outcome.js";
import { pacer, runUncharged } from "../base/pacer.js";
import { parseInPieces } from "../base/parse-in-pieces.js";
import type { Call, Step, Turn } from "../turn/turn.js";
import { noteTurnLength } from "../turn/turn-length.js";
import { inBatches } from "./in-batches.js";
import type { KnownResults, ResultRef } from "./known-results.js";
import type { Tables } from "./tables.js";

/** An outcome with less JSON than this stays in the body, where it costs less than a row would. */
const LARGE_CHARACTERS = 2_000;

/** How much of a turn's results one query reads. */
const BATCH_CHARACTERS = 500_000;

type BodyCall = Call & { outcomeRef?: ResultRef };
type Body = Omit<Turn, "steps"> & { steps: (Omit<Step, "calls"> & { calls: BodyCall[] })[] };

export interface NewResult {
  ref: ResultRef;
  outcome: Outcome;
  json: string;
}

/** A turn's size with its results, in a query that calls `pagehand_turns` by the name `table`. */
export function turnBytes(table = "pagehand_turns"): RawBuilder<number> {
  return sql`octet_length(${sql.ref(`${table}.body`)}) + (
    select coalesce(sum(octet_length(outcome)), 0) from pagehand_results
    where turn_id = ${sql.ref(`${table}.id`)})`;
}

/** The body, and the results that must be inserted in the transaction that stores it. */
export async function toBody(
  turn: Turn,
  known: KnownResults,
): Promise<{ body: string; added: NewResult[] }> {
  const added: NewResult[] = [];
  const pace = pacer();

  function addIfLarge(outcome: Outcome): ResultRef | undefined {
    const json = JSON.stringify(outcome);
    if (json.length < LARGE_CHARACTERS) return undefined;
    const ref = { id: randomUUID(), length: json.length };
    added.push({ ref, outcome, json });
    return ref;
  }

  function toBodyCall(call: Call): BodyCall {
    const { outcome } = call;
    const outcomeRef = outcome && (known.refOf(outcome, turn.id) ?? addIfLarge(outcome));
    return outcomeRef ? { ...call, outcome: undefined, outcomeRef } : call;
  }

  const steps: Body["steps"] = [];
  for (const step of turn.steps) {
    const calls: BodyCall[] = [];
    for (const call of step.calls) {
      calls.push(toBodyCall(call));
      await pace();
    }
    steps.push({ ...step, calls });
  }
  const body = JSON.stringify({ ...turn, steps });
  noteTurnLength(turn, body.length + lengthOfResults({ steps }));
  return { body, added };
}

/**
 * The whole turns, in the order of their bodies. One that has been deleted since its body was read
 * is left out. Turns that may be written again need `known`, or their results would be stored twice.
 */
export async function readTurns(
  db: Kysely<Tables>,
  rows: { body: string }[],
  known?: KnownResults,
): Promise<Turn[]> {
  const parsed = rows.map(({ body }) => ({ body: JSON.parse(body) as Body, length: body.length }));
  const refs = parsed.flatMap(({ body }) => refsIn(body));
  const outcomes = refs.length > 0 ? await readOutcomes(db, refs, known) : new Map();

  function toCall({ outcomeRef, ...call }: BodyCall): Call {
    return outcomeRef ? { ...call, outcome: outcomes.get(outcomeRef.id) } : call;
  }

  return parsed
    .filter(({ body }) => refsIn(body).every(({ id }) => outcomes.has(id)))
    .map(({ body, length }) => {
      const steps = body.steps.map((step) => ({ ...step, calls: step.calls.map(toCall) }));
      const turn = { ...body, steps };
      noteTurnLength(turn, length + lengthOfResults(body));
      return turn;
    });
}

/** By id, those that still exist. */
async function readOutcomes(
  db: Kysely<Tables>,
  refs: ResultRef[],
  known: KnownResults | undefined,
): Promise<Map<string, Outcome>> {
  const outcomes = new Map<string, Outcome>();
  for (const { id } of refs) {
    const outcome = known?.recentlyRead(id);
    if (outcome) outcomes.set(id, outcome);
  }

  const run = runUncharged();
  const unread = refs.filter(({ id }) => !outcomes.has(id));
  for (const batch of inBatches(unread, ({ length }) => length, BATCH_CHARACTERS)) {
    const ids = batch.map(({ id }) => id);
    const rows = await db
      .selectFrom("pagehand_results")
      .selectAll()
      .where("id", "in", ids)
      .execute();
    for (const { id, turn_id, outcome: json } of rows) {
      const outcome = (await parseInPieces(json, run)) as Outcome;
      outcomes.set(id, outcome);
      known?.noteRead(outcome, turn_id, { id, length: json.length });
    }
  }
  return outcomes;
}

function refsIn({ steps }: Pick<Body, "steps">): ResultRef[] {
  return steps.flatMap(({ calls }) => calls.flatMap(({ outcomeRef }) => outcomeRef ?? []));
}

function lengthOfResults(body: Pick<Body, "steps">): number {
  return refsIn(body).reduce((sum, { length }) => sum + length, 0);
}
