import type { Source } from "./wire.js";

/** What an answer gets of its steps' sources: each once, and no field if there are none. */
export function sourcesOf(steps: readonly { sources?: Source[] }[]): { sources?: Source[] } {
  const all = steps.flatMap(({ sources }) => sources ?? []);
  const distinct = new Map(all.map((source) => [source.url ?? source.title, source]));
  return distinct.size > 0 ? { sources: [...distinct.values()] } : {};
}
