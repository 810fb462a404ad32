import { Emitter } from "./events.js";
import type { Snapshot } from "./snapshot.js";

/** Makes a snapshot only when one is read, and tells subscribers once for a burst of changes. */
export class SnapshotStore {
  readonly #take: () => Snapshot;
  readonly #events = new Emitter<{ change: undefined }>();
  #snapshot: Snapshot | undefined;
  #scheduled = false;

  constructor(take: () => Snapshot) {
    this.#take = take;
  }

  get snapshot(): Snapshot {
    this.#snapshot ??= this.#take();
    return this.#snapshot;
  }

  subscribe(listener: () => void): () => void {
    return this.#events.on("change", listener);
  }

  invalidate(): void {
    this.#snapshot = undefined;
    if (this.#scheduled) return;
    this.#scheduled = true;
    queueMicrotask(() => {
      this.#scheduled = false;
      this.#events.emit("change", undefined);
    });
  }
}
