import type { Services } from "../services.js";

/**
 * The IndexedDB database's name. It has a `KeptCall` under `["call", callId]`, each input under
 * `["data", callId, index]`, and a script's progress under `["data", callId, "tally"]`.
 */
export function undoDatabase({ memory }: Services): string {
  return `${memory.serverKey}:undo`;
}
