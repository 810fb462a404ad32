import { html, nothing, type TemplateResult } from "lit";
import type { Message } from "../../client/snapshot.js";
import { fetchOnUse } from "../fetch-code.js";
import type { Translate } from "../strings.js";

const loadSources = fetchOnUse(() => import("./sources.js"));

/** The help pages that an answer links to. */
export function sourceList({ sources }: Message, t: Translate): TemplateResult | typeof nothing {
  if (!sources) return nothing;
  loadSources();
  return html`<pagehand-sources .sources=${sources} .t=${t}></pagehand-sources>`;
}
