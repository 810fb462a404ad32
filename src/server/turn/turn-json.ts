import type { Turn } from "./turn.js";

/** A turn is never changed in place, so its length is noted whenever it is written or read. */
const lengths = new WeakMap<Turn, number>();

export function stringifyTurn(turn: Turn): string {
  const json = JSON.stringify(turn);
  lengths.set(turn, json.length);
  return json;
}

export function parseTurn(json: string): Turn {
  const turn: Turn = JSON.parse(json);
  lengths.set(turn, json.length);
  return turn;
}

/** The characters of a turn's JSON. It costs nothing for a turn that has been to or from the store. */
export function turnLength(turn: Turn): number {
  return lengths.get(turn) ?? stringifyTurn(turn).length;
}
