import { LRUCache } from "lru-cache";
import type { Outcome } from "../../protocol/outcome.js";
import type { Turn } from "../turn/turn.js";

/** Room for the largest turn under the default limits. */
const KEPT_CHARACTERS = 40_000_000;

/** Long enough for a turn's next steps. After that, its user's data has no reason to be in memory. */
const KEPT_MS = 60_000;

/** Names a row of `pagehand_results`. */
export interface ResultRef {
  /** Random, since a turn's or a call's id can be used again after a deletion. */
  id: string;
  /** The characters of its JSON. */
  length: number;
}

/**
 * What this process knows of the rows of `pagehand_results`, so that a step neither writes nor reads
 * the earlier steps' results again. A row never changes, so nothing here can be out of date.
 */
export class KnownResults {
  readonly #rows = new WeakMap<Outcome, { turnId: string; ref: ResultRef }>();
  readonly #recent = new LRUCache<string, Outcome>({
    maxSize: KEPT_CHARACTERS,
    ttl: KEPT_MS,
    ttlAutopurge: true,
  });

  /** Undefined unless this very object has been stored for the turn, or was read from it. */
  refOf(outcome: Outcome, turnId: string): ResultRef | undefined {
    const row = this.#rows.get(outcome);
    return row?.turnId === turnId ? row.ref : undefined;
  }

  recentlyRead(id: string): Outcome | undefined {
    return this.#recent.get(id);
  }

  /** Call it only once the row is committed. */
  noteStored(outcome: Outcome, turnId: string, ref: ResultRef): void {
    this.#rows.set(outcome, { turnId, ref });
  }

  noteRead(outcome: Outcome, turnId: string, ref: ResultRef): void {
    this.noteStored(outcome, turnId, ref);
    this.#recent.set(ref.id, outcome, { size: ref.length });
  }

  /** For a turn that has ended. `onTurnEnd` is given its results, and could change them. */
  forget({ id, steps }: Turn): void {
    for (const { outcome } of steps.flatMap(({ calls }) => calls)) {
      const ref = outcome && this.refOf(outcome, id);
      if (ref) this.#recent.delete(ref.id);
    }
  }
}
