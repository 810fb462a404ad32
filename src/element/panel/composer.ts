import { type CSSResultGroup, html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { ChatPart } from "../chat-part.js";
import { icon } from "../icons.js";
import { isComposing } from "../page/keys.js";
import { disabledAtFirst } from "../page/second-presses.js";
import { composerStyles } from "./composer-styles.js";

/** The field for the next message, with Send and Stop. */
export class Composer extends ChatPart {
  static override styles: CSSResultGroup = composerStyles;

  protected override render(): TemplateResult {
    const { chat, snapshot, t } = this.view;
    const isBusy = snapshot.status === "working" || snapshot.status === "awaiting-approval";
    const isEmpty = chat.draft.trim() === "";
    // When the field empties, Stop moves to where Send was.
    const stop = html`<button class="icon" part="stop" aria-label=${t("stop")} title=${t("stop")}
      ${disabledAtFirst(isEmpty)} @click=${this.#stop}>${icon("stop")}</button>`;
    const send = html`<button class="icon" part="send" aria-label=${t("send")} ?disabled=${isEmpty}
      @click=${this.#send}>${icon("up")}</button>`;
    // The hidden copy of the draft gives the field its height. `live` leaves an equal value alone,
    // since writing it again would end an input method's composition.
    return html`<div part="composer">
      <div class="field" data-copy=${chat.draft}>
        <textarea part="input" rows="1" dir=${isEmpty ? nothing : "auto"} enterkeyhint="send"
          aria-label=${t("message")} placeholder=${t("placeholder")} .value=${live(chat.draft)}
          @input=${this.#onInput} @keydown=${this.#onKeyDown}></textarea>
      </div>
      ${isBusy ? stop : nothing}
      ${isBusy && isEmpty ? nothing : send}
    </div>`;
  }

  #onInput(event: Event): void {
    this.view.chat.draft = (event.target as HTMLTextAreaElement).value;
  }

  #onKeyDown(event: KeyboardEvent): void {
    if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
    event.preventDefault();
    this.#send();
  }

  #send(): void {
    const { chat } = this.view;
    const text = chat.draft.trim();
    if (!text) return;
    chat.send(text);
    chat.draft = "";
  }

  #stop(): void {
    this.view.chat.act((client) => client.stop());
  }
}
