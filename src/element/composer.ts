import { html, nothing, type TemplateResult } from "lit/html.js";
import { icon, iconButton } from "./icons.js";
import type { Translate } from "./strings.js";

export interface ComposerProps {
  t: Translate;
  draft: string;
  busy: boolean;
  onInput(draft: string): void;
  onFocus(): void;
  onSend(): void;
  onStop(): void;
}

/** Safari ends a composition before its last `keydown`, which only the key code gives away. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

export function composer(props: ComposerProps): TemplateResult {
  const { t, draft, busy } = props;
  const isEmpty = !draft.trim();
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
    event.preventDefault();
    props.onSend();
  };
  const send = html`<button class="icon" part="send" aria-label=${t("send")} ?disabled=${isEmpty}
    @click=${props.onSend}>${icon("up")}</button>`;
  // The hidden copy of the draft gives the field its height.
  return html`<div part="composer">
    <div class="field" data-copy=${draft}>
      <textarea part="input" rows="1" dir=${isEmpty ? nothing : "auto"} enterkeyhint="send"
        aria-label=${t("message")} placeholder=${t("placeholder")}
        @input=${(event: Event) => props.onInput((event.target as HTMLTextAreaElement).value)}
        @keydown=${onKeyDown} @focus=${props.onFocus}></textarea>
    </div>
    ${busy ? iconButton("stop", "stop", t("stop"), props.onStop) : nothing}
    ${busy && isEmpty ? nothing : send}
  </div>`;
}
