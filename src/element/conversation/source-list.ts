import { html, nothing, type TemplateResult } from "lit";
import type { Message } from "../../client/snapshot.js";
import { fetchCode } from "../fetch-code.js";
import type { Translate } from "../strings.js";

let isRequested = false;

/** The help pages that an answer links to. */
export function sourceList({ sources }: Message, t: Translate): TemplateResult | typeof nothing {
  if (!sources) return nothing;
  if (!isRequested) void fetchCode(() => import("./sources.js"));
  isRequested = true;
  return html`<pagehand-sources .sources=${sources} .t=${t}></pagehand-sources>`;
}
