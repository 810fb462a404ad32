import { createHash } from "node:crypto";

/** Seeded choices. The same key gives the same sequence. */
export function seededRandom(key: string) {
  let count = 0;
  const fraction = () =>
    createHash("sha256").update(`${key}/${count++}`).digest().readUInt32BE() / 2 ** 32;
  const below = (limit: number) => Math.floor(fraction() * limit);
  const pick = (items) => items[below(items.length)];
  return {
    below,
    chance: (probability: number) => fraction() < probability,
    pick,
    /** Picks one of the keys. */
    pickByWeight: (weights: Record<string, number>) =>
      pick(Object.entries(weights).flatMap(([name, weight]) => Array(weight).fill(name))),
  };
}
