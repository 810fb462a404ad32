import { Emitter } from "./events.js";
import { EMPTY_SNAPSHOT, type Snapshot } from "./snapshot.js";

/** Makes a snapshot only when one is read, and tells subscribers once for a burst of changes. */
export class SnapshotStore {
  readonly #take: (last: Snapshot) => Snapshot;
  readonly #events = new Emitter<{ change: undefined }>();
  #snapshot = EMPTY_SNAPSHOT;
  #isStale = true;
  #scheduled = false;

  constructor(take: (last: Snapshot) => Snapshot) {
    this.#take = take;
  }

  get snapshot(): Snapshot {
    if (this.#isStale) this.#snapshot = this.#take(this.#snapshot);
    this.#isStale = false;
    return this.#snapshot;
  }

  subscribe(listener: () => void): () => void {
    return this.#events.on("change", listener);
  }

  invalidate(): void {
    this.#isStale = true;
    if (this.#scheduled) return;
    this.#scheduled = true;
    queueMicrotask(() => {
      this.#scheduled = false;
      this.#events.emit("change", undefined);
    });
  }
}
