import { Journal } from "../calls/journal.js";
import { runStep } from "../calls/run-step.js";
import type { Services } from "../services.js";
import { ActingTurn } from "./acting-turn.js";
import { toFailure } from "./failure.js";
import { takeLateOutcomes } from "./late-outcomes.js";
import { nextAction } from "./next-action.js";
import { sendStop } from "./send-stop.js";
import { sendTurn } from "./send-turn.js";
import { beginAnnouncing } from "./server-call-events.js";
import { giveUp } from "./transitions.js";
import { isOver, type TurnRecord } from "./turn-record.js";

/**
 * Takes a turn to its end, or until `holdSignal` aborts. It keeps nothing between rounds but the
 * record, so the tab's next page can carry on from wherever this one stopped.
 */
export async function driveTurn(
  record: TurnRecord,
  services: Services,
  holdSignal: AbortSignal,
): Promise<void> {
  const { serverKey } = services.memory;
  const turn = new ActingTurn(record, services, holdSignal);
  turn.change(beginAnnouncing);
  takeLateOutcomes(turn);
  services.lifecycle.watchUnload(turn.workSignal);
  turn.journal = await Journal.open(serverKey, record.turnId);

  while (!holdSignal.aborted) {
    const action = nextAction(turn.record);
    if (action === "finish") break;
    try {
      if (action === "send") await sendTurn(turn);
      else if (action === "run-calls") await runStep(turn);
      else await sendStop(turn);
    } catch (error) {
      const wasCalledOff = action !== "send-stop" && turn.workSignal.aborted;
      if (!wasCalledOff) turn.change((latest) => giveUp(latest, toFailure(error)));
    }
    // Whether the server took the stop or refused it, nothing is left to try.
    if (action === "send-stop") break;
  }

  turn.announce({ atEnd: true });
  // A turn that may still be open keeps its journal, in case it is taken up again.
  if (isOver(turn.record)) void Journal.discard(serverKey, [record.turnId]);
}
