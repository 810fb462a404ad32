import { uploadFiles } from "../files/call-files.js";
import { hasUnsentFiles } from "../files/unsent-files.js";
import type { ActingTurn } from "./acting-turn.js";
import { openCalls } from "./call-transitions.js";
import { toFailure } from "./failure.js";
import { beginReport, callProgress, isPromised, waitsForPerson } from "./progress.js";
import { giveUp } from "./transitions.js";
import { turnRequest } from "./turn-request.js";

/** A step that is over sooner costs no report, and a longer one is reported this often at most. */
const REPORT_MS = 1_000;

/** Sends the step's results so far and the state of its other calls. The answer shows any stop. */
async function report(turn: ActingTurn, signal: AbortSignal): Promise<void> {
  try {
    await turn.persist(async () => {
      await turn.services.lifecycle.staying(signal);
      while (hasUnsentFiles(turn.record)) await uploadFiles(turn, signal);
      const calls = callProgress(turn.record, turn.services.parts);
      turn.change((latest) => beginReport(latest, calls));
      const progress = { sequence: turn.record.report?.sequence ?? 0, calls };
      const body = { ...turnRequest(turn.record), progress };
      await turn.post("/progress", body, signal);
    }, signal);
  } catch (error) {
    if (!signal.aborted) turn.change((latest) => giveUp(latest, toFailure(error)));
  }
}

/** Keeps the server, and through it the other tabs, up to date on a step until the signal aborts. */
export function keepReporting(turn: ActingTurn, signal: AbortSignal): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isSending = false;
  let lastSent = "{}";

  async function sendIfNew(): Promise<void> {
    timer = undefined;
    const state = JSON.stringify(callProgress(turn.record, turn.services.parts));
    const hasNews = state !== lastSent || Object.keys(turn.record.results).length > 0;
    if (!hasNews || openCalls(turn.record).length === 0) return;
    lastSent = state;
    isSending = true;
    await report(turn, signal);
    isSending = false;
    schedule();
  }

  function schedule(): void {
    if (isSending || signal.aborted) return;
    const isUrgent = waitsForPerson(turn.record);
    if (isUrgent) clearTimeout(timer);
    if (isUrgent || timer === undefined) timer = setTimeout(sendIfNew, isUrgent ? 0 : REPORT_MS);
  }

  turn.services.turns.subscribe((_, after) => {
    if (after?.turnId === turn.record.turnId) schedule();
  }, signal);
  signal.addEventListener("abort", () => clearTimeout(timer));
}

/**
 * Resolves once nobody can take this call for one that never started. After an approval it asks the
 * server in any case, since the turn may have been stopped elsewhere while the person thought.
 */
export async function clearToStart(
  turn: ActingTurn,
  callId: string,
  { wasApproved }: { wasApproved: boolean },
): Promise<void> {
  const signal = turn.workSignal;
  if (wasApproved) await report(turn, signal);
  while (isPromised(turn.record, callId) && !signal.aborted) await report(turn, signal);
  signal.throwIfAborted();
}
