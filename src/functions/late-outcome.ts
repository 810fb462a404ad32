import type { Outcome } from "../protocol/outcome.js";

/**
 * A call that loads a page has to return before it can know how that went. So the context that
 * describes the new page may correct the call's outcome. Only Pagehand's own contexts do that.
 */
export interface LateOutcomeSource {
  /** The outcome that the call turns out to have had, if that isn't the one that it returned. */
  lateOutcome?(callId: string): Outcome | undefined;
}
