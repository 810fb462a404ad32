import { randomId } from "../../base/random-id.js";
import { failed, interrupted, notStarted, type Outcome } from "../../protocol/outcome.js";
import type { WireCall } from "../../protocol/wire.js";
import type { ActingTurn } from "../turn/acting-turn.js";
import { updateCall } from "../turn/call-transitions.js";
import { clearToStart } from "../turn/report-progress.js";
import { stop } from "../turn/transitions.js";
import { Journal, type JournalRecord } from "./journal.js";

export type JournalRecords = Record<string, JournalRecord> | undefined;

/** Undefined if the journal is lost. The turn's later steps then get the stamp of a new one. */
export async function readJournal(turn: ActingTurn): Promise<JournalRecords> {
  const records = await turn.journal.read();
  if (!records) turn.journal = Journal.inMemory();
  return records;
}

/** Whether an earlier page or another tab may have started the call. Only its own journal can say no. */
export function mayHaveStarted(turn: ActingTurn, call: WireCall, records: JournalRecords): boolean {
  const record = records?.[call.id];
  if (!records || call.journal !== turn.journal.id) return true;
  return record !== undefined && !turn.record.released.includes(record.token);
}

/**
 * The last gate before a call. It resolves undefined when this page alone may start it, which it
 * must then do at once, and otherwise with the call's outcome. A `repeatable` call needs no claim.
 */
export async function passGate(
  turn: ActingTurn,
  call: WireCall,
  { wasApproved = false, repeatable = false } = {},
): Promise<Outcome | undefined> {
  const { lifecycle } = turn.services;
  turn.change((record) => updateCall(record, call.id, { phase: "starting" }));
  await clearToStart(turn, call.id, { wasApproved });
  await lifecycle.staying(turn.workSignal);
  if (repeatable || turn.record.calls[call.id]?.claim) return undefined;

  const refusal = await claim(turn, call);
  if (!refusal) await lifecycle.staying(turn.workSignal);
  return refusal;
}

async function claim(turn: ActingTurn, call: WireCall): Promise<Outcome | undefined> {
  if (call.journal !== turn.journal.id) return storageFailed();
  // It is noted first, so that a page that goes away from here on passes the claim to the next.
  const token = randomId();
  turn.change((record) => updateCall(record, call.id, { claim: token }));
  try {
    if (await turn.journal.claim(call.id, token, turn.record.released)) return undefined;
  } catch {
    turn.journal = Journal.inMemory();
    return storageFailed();
  }

  const records = await readJournal(turn);
  if (mayHaveStarted(turn, call, records)) return records?.[call.id]?.outcome ?? interrupted();
  // Nobody has the claim, so it was refused because another tab is stopping the turn.
  turn.change(stop);
  return notStarted();
}

function storageFailed(): Outcome {
  return failed(
    "storage_failed",
    "The browser's storage failed, so this call did not run. Call it again.",
  );
}
