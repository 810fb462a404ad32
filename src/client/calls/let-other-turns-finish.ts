import { childController } from "../../base/waiting.js";
import { DEFAULT_HANDLER_MS, LONGEST_TIMER_MS } from "../../protocol/limits.js";
import type { Parts } from "../services.js";
import type { ActingTurn } from "../turn/acting-turn.js";
import { openCalls } from "../turn/call-transitions.js";
import { callProgress, waitsForPerson } from "../turn/progress.js";
import { isUnderWay, type TurnRecord } from "../turn/turn-record.js";

/** The ids of the turns that wait here. They mustn't wait for each other. */
const aboutToNavigate = new Set<string>();

/**
 * A navigation may end the page, and with it the handlers of other conversations' turns. So it
 * waits for those, for as long as one handler may run. Rejects if the signal aborts.
 */
export async function letOtherTurnsFinish(
  turn: ActingTurn,
  signal = turn.workSignal,
): Promise<void> {
  const { turns, parts, options } = turn.services;
  const isClear = (): boolean =>
    turns.own.every((other) => aboutToNavigate.has(other.turnId) || !isRunningCalls(other, parts));

  const patience = childController(signal);
  const longestMs = Math.min(options.limits?.handlerMs ?? DEFAULT_HANDLER_MS, LONGEST_TIMER_MS);
  const timer = setTimeout(() => patience.abort(), longestMs);
  aboutToNavigate.add(turn.record.turnId);
  try {
    await turns.until(isClear, patience.signal);
  } catch {
    signal.throwIfAborted();
  } finally {
    aboutToNavigate.delete(turn.record.turnId);
    clearTimeout(timer);
    patience.release();
  }
}

/** A step counts between its calls too, since the next would start just as the page goes. */
function isRunningCalls(turn: TurnRecord, parts: Parts): boolean {
  if (!isUnderWay(turn)) return false;
  if (!waitsForPerson(turn)) return openCalls(turn).some(({ runsOn }) => runsOn === "page");
  return Object.values(callProgress(turn, parts)).some(({ state }) => state === "running");
}
