import type { Turn } from "./turn.js";

/** A turn is never changed in place, so the store notes its length whenever it writes or reads one. */
const lengths = new WeakMap<Turn, number>();

export function noteTurnLength(turn: Turn, length: number): void {
  lengths.set(turn, length);
}

/** The characters of a turn's JSON. It costs nothing for a turn that the store has read or updated. */
export function turnLength(turn: Turn): number {
  return lengths.get(turn) ?? JSON.stringify(turn).length;
}
