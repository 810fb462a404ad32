// The answers to `search_docs` and `read_docs`.
import { shorten } from "../../base/text.js";
import { NAME_INDEX_PATH } from "../../catalog/doc-path.js";
import { readDoc } from "../../catalog/read-doc.js";
import { failed, type Outcome } from "../../protocol/outcome.js";
import { describeHit } from "../search/describe-hit.js";
import type { JoinedCatalog } from "./joined-catalog.js";

export function searchDocs(joined: JoinedCatalog, query: string): Outcome {
  const hits = joined.search(query, 10);
  if (hits.length > 0) return { status: "success", result: hits.map(describeHit) };
  return { status: "success", result: `No match. Try other words, or read ${NAME_INDEX_PATH}.` };
}

export function readDocs(joined: JoinedCatalog, path: string): Outcome {
  const page = readDoc(joined.catalog, path);
  if (page !== undefined) return { status: "success", result: page };
  return failed(
    "no_such_page",
    `There is no page "${shorten(path, 200)}". Start from /AGENT.md or /functions/INDEX.md.`,
  );
}
