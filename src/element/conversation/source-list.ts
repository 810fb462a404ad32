import { html, nothing, type TemplateResult } from "lit";
import type { Message } from "../../client/snapshot.js";
import { fetchCode } from "../fetch-code.js";
import type { Translate } from "../strings.js";

let loading: Promise<unknown> | undefined;

/** The help pages that an answer links to. */
export function sourceList({ sources }: Message, t: Translate): TemplateResult | typeof nothing {
  if (!sources) return nothing;
  loading ??= fetchCode(() => import("./sources.js"));
  return html`<pagehand-sources .sources=${sources} .t=${t}></pagehand-sources>`;
}
