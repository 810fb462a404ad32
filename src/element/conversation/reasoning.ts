import { type CSSResult, css, html, nothing, type TemplateResult } from "lit";
import { icon } from "../all-icons.js";
import type { Translate } from "../strings.js";
import { markdown } from "./markdown.js";

export interface ReasoningProps {
  t: Translate;
  /** More of it may follow. */
  isGrowing: boolean;
  isExpanded: boolean;
  onToggle(): void;
}

/** The model's reasoning. It is folded at first, and its text is drawn only while it is open. */
export function reasoning(text: string, props: ReasoningProps): TemplateResult {
  const { t, isGrowing, isExpanded, onToggle } = props;
  return html`<div part="reasoning">
    <button aria-expanded=${isExpanded} @click=${onToggle}>
      ${t(isGrowing ? "thinking" : "reasoning")}${icon("chevron")}
    </button>
    ${isExpanded ? markdown(text, isGrowing ? "growing" : "whole", t) : nothing}
  </div>`;
}

export const reasoningStyles: CSSResult = css`
  [part="reasoning"] { color: var(--_muted); font-size: 13px; }
  [part="reasoning"] > button { display: flex; align-items: center; gap: 8px; min-height: 24px; border-radius: 6px; }
  [part="reasoning"] > button:hover { color: var(--_text); }
  [part="reasoning"] > button svg { width: 15px; height: 15px; }
  [part="reasoning"] > .markdown { margin-top: 4px; padding-inline-start: 12px; border-inline-start: 2px solid var(--_border); }
`;
