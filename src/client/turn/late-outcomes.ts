// A call that loads a page has to return before it can know how that went. So the next page may
// correct its outcome, for as long as that is still in the outbox.
import type { Outcome } from "../../protocol/outcome.js";
import type { ContextSource } from "../page/page-declarations.js";
import type { ActingTurn } from "./acting-turn.js";
import { resultBytes } from "./call-transitions.js";

/** A context of Pagehand's own that describes the page which a call has loaded. */
export interface LateOutcomeSource extends ContextSource {
  /** The outcome that the call turns out to have had, if that isn't the one that it returned. */
  lateOutcome?(callId: string): Outcome | undefined;
}

export function takeLateOutcomes(turn: ActingTurn): void {
  const sources: LateOutcomeSource[] = [...turn.services.declarations.context.values()];
  for (const [id, returned] of Object.entries(turn.record.results)) {
    const late = sources.map((source) => source.lateOutcome?.(id)).find(Boolean);
    if (!late || returned.status !== "success") continue;
    const outcome = turn.fit({ ...late, arguments: returned.arguments }, resultBytes(turn.record));
    turn.change((record) => ({ ...record, results: { ...record.results, [id]: outcome } }));
  }
}
