import { hasEnded } from "../../../protocol/wire.js";
import type { Counts } from "./counts.js";
import type { Facts } from "./read-turn.js";

/** What can be added to the tallies. Without an `owner`, it counts towards no user. */
export type Counted = Pick<Facts, "day" | "tenant" | "figures" | "ranked"> & { owner?: string };

/**
 * What stays in the tallies of a deleted turn: numbers that say nothing of who wrote what. A gap is
 * made of the user's words, and a catalog is their page's. The model may have put their words into
 * the name of an invalid field, or of a function that doesn't exist.
 */
export function lastingFacts(facts: Facts): Counted {
  const { day, tenant, status, figures, ranked, unprovenNames } = facts;
  return {
    day,
    tenant,
    // Deleting a turn stops it.
    figures: hasEnded(status) ? figures : { ...figures, CANCELED: 1 },
    ranked: ranked
      .filter(([kind, name]) => kind === "function" && !unprovenNames.includes(name))
      .map(([kind, name, counts]) => [kind, name, withoutFields(counts)]),
  };
}

function withoutFields(counts: Counts): Counts {
  return Object.fromEntries(Object.entries(counts).filter(([name]) => !name.startsWith("field:")));
}
