// The functions and workflows that are shown beside a user's message, since they may fit it.
import { wellFormed } from "../../base/text.js";
import { signature } from "../../catalog/signature.js";
import { groupOf } from "../../protocol/catalog.js";
import type { RunPiece } from "../base/pacer.js";
import { workflowLine } from "../search/describe-hit.js";
import type { Similarities } from "../search/fuse.js";
import type { SearchHit } from "../search/search-index.js";
import type { JoinedCatalog } from "../tools/joined-catalog.js";
import type { Toolset } from "./toolset.js";

const INTRODUCTION = "These may fit the message:";

export const MOST_MATCHES = 10;

/** Whether the model may be shown something of the catalog that it doesn't have already. */
export function needsMatches({ catalog }: JoinedCatalog, toolset: Toolset): boolean {
  return toolset.isSearched || catalog.scenarios.length > 0;
}

/** The lines that offer a message's best search matches to the model, if there are any. */
export async function searchMatches(
  text: string,
  joined: JoinedCatalog,
  toolset: Toolset,
  similarities: Similarities | undefined,
  run: RunPiece,
): Promise<string[]> {
  if (!needsMatches(joined, toolset)) return [];
  const isAlreadyATool = (hit: SearchHit): boolean =>
    "function" in hit && (!toolset.isSearched || groupOf(hit.function.name) === undefined);
  const hits = await run(() =>
    joined.suggest(text, MOST_MATCHES + toolset.direct.size, similarities),
  );
  const matches: string[] = [];
  for (const hit of hits.filter((each) => !isAlreadyATool(each)).slice(0, MOST_MATCHES))
    matches.push(
      await run(() => ("function" in hit ? signature(hit.function) : workflowLine(hit.scenario))),
    );
  return matches.length > 0 ? [INTRODUCTION, ...matches.map(wellFormed)] : [];
}
