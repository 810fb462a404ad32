import {
  type CSSResultGroup,
  css,
  html,
  type PropertyDeclarations,
  type TemplateResult,
} from "lit";
import type { Source } from "../../protocol/wire.js";
import { ChatPart, defineTag } from "../chat-part.js";
import { pathIcon } from "../icons.js";
import { english } from "../languages/english.js";
import { addEnglish } from "../languages/translator.js";
import type { Translate } from "../strings.js";

const PAGE_ICON = "M13 3H6v18h12V8Zm0 0v5h5M9 13h6M9 17h4";

/** The list of help pages under an answer. */
class Sources extends ChatPart {
  static override styles: CSSResultGroup = css`
    [part="sources"] > p { margin-bottom: 4px; }
    [part="sources"] ul { display: flex; flex-wrap: wrap; gap: 6px; margin: 0; padding: 0; list-style: none; }
    [part="sources"] li { max-width: 100%; }
    [part="source"] {
      display: flex; align-items: center; gap: 6px; min-height: 28px; padding: 3px 10px;
      border: 1px solid var(--_border); border-radius: var(--_radius);
      color: var(--_text); font-size: 13px; text-decoration: none; overflow-wrap: anywhere;
    }
    a[part="source"]:hover { background: var(--_surface); text-decoration: underline; }
    [part="source"] svg { flex: none; width: 15px; height: 15px; color: var(--_muted); }
  `;
  static override properties: PropertyDeclarations = {
    sources: { attribute: false },
    t: { attribute: false },
  };

  declare sources: readonly Source[];
  declare t: Translate;

  protected override render(): TemplateResult {
    const label = this.t("sources");
    return html`<div part="sources">
      <p class="caption" aria-hidden="true">${label}</p>
      <ul aria-label=${label}>${this.sources.map((source) => html`<li>${chip(source)}</li>`)}</ul>
    </div>`;
  }
}

/** Like a link in a reply, it opens a new tab only for another site. */
function chip({ title, url }: Source): TemplateResult {
  const content = html`${pathIcon("source", PAGE_ICON)}<bdi>${title}</bdi>`;
  if (!url) return html`<span part="source">${content}</span>`;
  const { href, origin } = new URL(url, document.baseURI);
  const target = origin === location.origin ? "_self" : "_blank";
  return html`<a part="source" href=${href} title=${href} target=${target} rel="noopener noreferrer">${content}</a>`;
}

addEnglish(english);
defineTag("pagehand-sources", Sources);
