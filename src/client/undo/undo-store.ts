// Where a page keeps what `undo` needs of its calls. This is the half that writes, which is fetched
// with the first call that has an undo. `kept-inputs.ts` has the half that reads.

import type { UndoInput } from "../../functions/undo-input.js";
import { withStore } from "../calls/journal-store.js";
import type { Services } from "../services.js";
import { inBrowser } from "../tab/page-lifecycle.js";
import type { KeptCall } from "./kept-call.js";
import { undoDatabase } from "./undo-database.js";

export const KEEP_MS = 7 * 24 * 3_600_000;
const MOST_CALLS = 1_000;

/** Sizes are in characters of JSON. The first is for one call, or for all of one script's. */
const MOST_EACH = 10_000_000;
const MOST_IN_ALL = 40_000_000;

/** Every key that starts with these parts. An array sorts after any number or string. */
export function keysUnder(...parts: string[]): IDBKeyRange {
  return IDBKeyRange.bound(parts, [...parts, []]);
}

/** Keeps the inputs of one of the model's calls, in the order in which they finish. */
export class UndoKeeper {
  readonly #services: Services;
  readonly #call: KeptCall;
  #count = 0;
  #writing: Promise<void> | undefined;

  constructor(services: Services, call: Pick<KeptCall, "callId" | "conversationId">) {
    this.#services = services;
    this.#call = { ...call, at: Date.now(), size: 0 };
  }

  /** Its write begins at once, since the page may be about to go. */
  add(input: UndoInput): void {
    const index = this.#count++;
    const size = this.#call.size + JSON.stringify([input.arguments, input.result]).length;
    if (size > MOST_EACH) return;
    this.#call.size = size;

    const { undoMemory } = this.#services;
    const { callId } = this.#call;
    if (!undoMemory.has(callId)) {
      for (const old of outdated([...undoMemory.values()])) undoMemory.delete(old.callId);
    }
    const inputs = undoMemory.get(callId)?.inputs ?? new Map();
    undoMemory.set(callId, { ...this.#call, inputs: inputs.set(index, structuredClone(input)) });
    if (inBrowser()) this.#writing ??= this.#write();
  }

  /** Resolves once all that was added is on disk, or has to stay in memory. */
  async written(): Promise<void> {
    await this.#writing;
  }

  /** What arrives during one transaction goes in the next. After a failure, none is tried again. */
  async #write(): Promise<void> {
    const { undoMemory } = this.#services;
    const { callId } = this.#call;
    for (;;) {
      const inputs = undoMemory.get(callId)?.inputs;
      if (!inputs?.size) break;
      const batch = [...inputs];
      const isFirstWrite = inputs.has(0);
      try {
        await withStore<void>(undoDatabase(this.#services), (store) => {
          // The user may have signed out meanwhile.
          if (!undoMemory.has(callId)) return;
          if (isFirstWrite) deleteCalls(store, outdated);
          store.put(this.#call, ["call", callId]);
          for (const [index, input] of batch) store.put(input, ["data", callId, index]);
        });
      } catch {
        return;
      }
      for (const [index] of batch) inputs.delete(index);
    }
    undoMemory.delete(callId);
    this.#writing = undefined;
  }
}

/** Those that have expired, and the oldest of those past the bounds. */
function outdated(calls: KeptCall[]): KeptCall[] {
  let size = 0;
  return calls
    .toSorted((a, b) => b.at - a.at)
    .filter((call, index) => {
      size += call.size;
      return size > MOST_IN_ALL || index >= MOST_CALLS || call.at < Date.now() - KEEP_MS;
    });
}

function deleteCalls(store: IDBObjectStore, choose: (calls: KeptCall[]) => KeptCall[]): void {
  const read = store.getAll(keysUnder("call"));
  read.onsuccess = () => {
    for (const { callId } of choose(read.result)) {
      store.delete(["call", callId]);
      store.delete(keysUnder("data", callId));
    }
  };
}

/** A failure is let pass, since what stays expires. */
export async function discardUndoInputs(
  services: Services,
  matches: (call: KeptCall) => boolean,
): Promise<void> {
  const { undoMemory } = services;
  for (const call of [...undoMemory.values()].filter(matches)) undoMemory.delete(call.callId);
  if (!inBrowser()) return;
  await withStore<void>(undoDatabase(services), (store) =>
    deleteCalls(store, (calls) => [...calls.filter(matches), ...outdated(calls)]),
  ).catch(() => {});
}
