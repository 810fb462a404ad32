import { pause } from "../../base/waiting.js";
import { nameCall, type PreparedUndo, prepareUndo } from "../../functions/run-undo.js";
import type { UndoInput } from "../../functions/undo-input.js";
import {
  countRemaining,
  emptyTally,
  endCurrent,
  INTERRUPTED_UNDO,
  type UndoOutcome,
  type UndoTally,
  type UndoView,
  undoInputMissing,
} from "../../protocol/undo.js";
import type { UndoReply } from "../../protocol/wire.js";
import { KeptInputs, STORAGE_FAILED } from "./kept-inputs.js";
import { UndoRun, type UndoSite } from "./undo-run.js";

/** A run of undos that end at once lets the page draw and report this often. */
const PAUSE_EVERY_MS = 50;

const STOPPED: UndoOutcome = {
  status: "error",
  code: "stopped",
  error: "The undo was stopped. The calls that it didn't reach still stand.",
};

/** The next call to undo, with the tally once it has begun. Or why it can't be undone on this page. */
type Next =
  | { index: number; input: UndoInput; undo: PreparedUndo; started: UndoTally }
  | { refusal: UndoOutcome };

/**
 * Undoes a script's calls, last first. It goes on past a call whose undo fails, and stops before
 * one whose function isn't on this page, so that the order holds when it goes on elsewhere.
 */
export async function undoScript(
  site: UndoSite,
  state: UndoReply,
  view: UndoView,
): Promise<UndoReply> {
  const kept = await KeptInputs.read(site.services, site.callId);
  if (kept.isUnreadable) return { ...state, refusal: STORAGE_FAILED };
  const start = startingTally(kept, state.report?.tally, view.total);

  // Where nothing can be done nothing is claimed, unless the server has yet to hear of a crash.
  const first = (await findNext(site, kept, start)) ?? { refusal: undoInputMissing() };
  const hasNews = countRemaining(start) < view.remaining || (view.interrupted && kept.tally);
  if ("refusal" in first && !hasNews) return { ...state, refusal: first.refusal };

  const run = new UndoRun(site, state, start);
  return run.hold(start, async () => {
    const refusal = await undoRemaining(site, kept, run);
    await kept.saveTally(run.tally);
    return refusal;
  });
}

/** Resolves with the reason, if it stopped before the script's first call. */
async function undoRemaining(
  site: UndoSite,
  kept: KeptInputs,
  run: UndoRun,
): Promise<UndoOutcome | undefined> {
  let pausedAt = performance.now();
  while (true) {
    await site.services.lifecycle.staying(site.signal);
    const next = await findNext(site, kept, run.tally);
    if (!next) break;
    if ("refusal" in next) return next.refusal;
    if (site.stop?.aborted) return STOPPED;
    if (!(await kept.take(next.index, next.started))) return STORAGE_FAILED;
    await run.undo(next.undo, next.started, next.input.invocationId);
    if (performance.now() - pausedAt > PAUSE_EVERY_MS) {
      await pause(0, site.signal);
      pausedAt = performance.now();
    }
  }
  run.tally = { ...run.tally, missing: run.tally.missing + countRemaining(run.tally) };
  return undefined;
}

/** Passes over the calls whose input is no longer kept. Undefined if no other is left. */
async function findNext(
  { services }: UndoSite,
  kept: KeptInputs,
  tally: UndoTally,
): Promise<Next | undefined> {
  const last = countRemaining(tally) - 1;
  for (let index = last; index >= 0; index--) {
    const input = kept.inputs.get(index);
    if (!input) continue;
    const undo = await prepareUndo(services.declarations.find(input.functionName), input);
    if (typeof undo !== "function") return { refusal: undo };
    const missing = tally.missing + last - index;
    return { index, input, undo, started: { ...tally, missing, current: nameCall(input) } };
  }
  return undefined;
}

/** The further of the browser's and the server's accounts. Where they are level, the surer one. */
function startingTally(
  kept: KeptInputs,
  reported: UndoTally | undefined,
  total: number,
): UndoTally {
  const [known] = [kept.tally, reported]
    .flatMap((tally) => (tally ? endCurrent(tally, INTERRUPTED_UNDO) : []))
    .sort((a, b) => countRemaining(a) - countRemaining(b) || a.unknown - b.unknown);
  // A script whose page crashed may have made calls after the last that the server heard of.
  const keptCount = [...kept.inputs.keys()].reduce((most, index) => Math.max(most, index + 1), 0);
  return known ?? emptyTally(Math.max(total, keptCount));
}
