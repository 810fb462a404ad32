import { html, type TemplateResult } from "lit";
import type { View } from "../chat-part.js";
import type { Frame } from "../frame.js";
import { icon } from "../icons.js";

/** What an empty chat shows. */
export function welcome({ chat, t }: View, props: Frame): TemplateResult {
  const suggestion = (text: string): TemplateResult =>
    html`<button part="suggestion" @click=${() => chat.send(text)}><bdi>${text}</bdi>${icon("up")}</button>`;
  return html`<div part="welcome">
    <slot name="welcome"><span class="mark">${icon("spark")}</span><p>${props.welcome || t("welcome")}</p></slot>
    <div part="suggestions">${props.suggestions.map(suggestion)}</div>
  </div>`;
}
