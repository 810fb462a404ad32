import type { UndoInput } from "../../functions/undo-input.js";
import { countRemaining, type UndoOutcome, type UndoTally } from "../../protocol/undo.js";
import { withStore } from "../calls/journal-store.js";
import type { Services } from "../services.js";
import { inBrowser } from "../tab/page-lifecycle.js";
import { undoDatabase } from "./undo-database.js";
import { KEEP_MS, keysUnder } from "./undo-store.js";

export const STORAGE_FAILED: UndoOutcome = {
  status: "error",
  code: "storage_failed",
  error: "The browser's storage didn't answer, so the next undo didn't begin. Try again.",
};

/**
 * What this browser has kept of one of the model's calls. Only one browser has a script's inputs,
 * and each can be taken from it once. That is the durable claim on each of a script's calls, which
 * would otherwise cost a request each.
 */
export class KeptInputs {
  /** By their place among the script's calls that have an undo. */
  readonly inputs = new Map<number, UndoInput>();
  /** How far an earlier run got, which after a crash may be further than the server knows. */
  tally: UndoTally | undefined;
  /** The database didn't answer, so it may hold inputs that aren't among these. */
  isUnreadable = false;
  readonly #services: Services;
  readonly #callId: string;
  readonly #onDisk = new Set<number>();

  private constructor(services: Services, callId: string) {
    this.#services = services;
    this.#callId = callId;
  }

  static async read(services: Services, callId: string): Promise<KeptInputs> {
    const kept = new KeptInputs(services, callId);
    const inMemory = services.undoMemory.get(callId);
    if (inMemory && inMemory.at >= Date.now() - KEEP_MS)
      for (const [index, input] of inMemory.inputs) kept.inputs.set(index, input);
    try {
      if (inBrowser()) await kept.#readDisk();
    } catch {
      // Inputs move to the disk oldest first. If the first is still in memory, so are all.
      kept.isUnreadable = !kept.inputs.has(0);
    }
    return kept;
  }

  /** Removes an input and notes the tally, in one step. False unless this was the one to take it. */
  async take(index: number, tally: UndoTally): Promise<boolean> {
    const wasInMemory = this.#services.undoMemory.get(this.#callId)?.inputs.delete(index);
    if (!this.#onDisk.has(index)) return wasInMemory === true;
    const key = ["data", this.#callId, index];
    return withStore<boolean>(undoDatabase(this.#services), (store, answer) => {
      const found = store.count(key);
      found.onsuccess = () => {
        answer(found.result > 0);
        if (found.result === 0) return;
        store.delete(key);
        store.put(tally, this.#tallyKey);
      };
    }).catch(() => false);
  }

  /** Notes how a run ended, unless a later one has got further. */
  async saveTally(tally: UndoTally): Promise<void> {
    if (this.#onDisk.size === 0) return;
    await withStore<void>(undoDatabase(this.#services), (store) => {
      const stored = store.get(this.#tallyKey);
      stored.onsuccess = () => {
        if (stored.result && countRemaining(tally) <= countRemaining(stored.result))
          store.put(tally, this.#tallyKey);
      };
    }).catch(() => {});
  }

  get #tallyKey(): IDBValidKey {
    return ["data", this.#callId, "tally"];
  }

  #readDisk(): Promise<void> {
    return withStore<void>(undoDatabase(this.#services), (store) => {
      const range = keysUnder("data", this.#callId);
      const call = store.get(["call", this.#callId]);
      const keys = store.getAllKeys(range);
      const values = store.getAll(range);
      values.onsuccess = () => {
        if (!call.result || call.result.at < Date.now() - KEEP_MS) return;
        for (const [place, value] of values.result.entries()) {
          const index = (keys.result[place] as IDBValidKey[])[2];
          if (typeof index !== "number") {
            this.tally = value;
            continue;
          }
          this.inputs.set(index, value);
          this.#onDisk.add(index);
        }
      };
    });
  }
}
