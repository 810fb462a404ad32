import type { LateOutcomeSource } from "../../functions/late-outcome.js";
import type { ActingTurn } from "./acting-turn.js";
import { resultBytes } from "./call-transitions.js";

/** Lets this page correct the successes that the tab's last page left in the outbox. */
export function takeLateOutcomes(turn: ActingTurn): void {
  const sources = [...turn.services.declarations.context.values()] as LateOutcomeSource[];
  for (const [id, returned] of Object.entries(turn.record.results)) {
    if (returned.status !== "success") continue;
    const late = sources.map((source) => source.lateOutcome?.(id)).find(Boolean);
    if (!late) continue;
    const outcome = turn.fit({ ...late, arguments: returned.arguments }, resultBytes(turn.record));
    turn.change((record) => ({ ...record, results: { ...record.results, [id]: outcome } }));
  }
}
