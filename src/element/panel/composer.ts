import { type CSSResultGroup, html, nothing, type TemplateResult } from "lit";
import { ChatPart } from "../chat-part.js";
import { loadFileParts } from "../files/load-file-parts.js";
import { icon, iconButton, pathIcon } from "../icons.js";
import { disabledAtFirst } from "../page/disabled-at-first.js";
import { isComposing } from "../page/keys.js";
import { hasRefusedFiles, isBusy } from "../snapshot-facts.js";
import { composerStyles } from "./composer-styles.js";

const PAPERCLIP =
  "m20 11.5-8 8a5 5 0 0 1-7-7l8.2-8.2a3.3 3.3 0 0 1 4.7 4.7l-8.1 8.1a1.7 1.7 0 0 1-2.4-2.4L15 7";

/** The field for the next message, with its files, Send and Stop. */
export class Composer extends ChatPart {
  static override styles: CSSResultGroup = composerStyles;

  protected override render(): TemplateResult {
    const { chat, snapshot, t } = this.view;
    const canStop = isBusy(snapshot);
    const hasText = chat.draft.trim() !== "";
    const isEmpty = !hasText && snapshot.attachments.length === 0;
    // When the field empties, Stop moves to where Send was.
    const stop = html`<button class="icon" part="stop" aria-label=${t("stop")} title=${t("stop")}
      ${disabledAtFirst(isEmpty)} @click=${this.#stop}>${icon("stop")}</button>`;
    const send = html`<button class="icon" part="send" aria-label=${t("send")}
      ?disabled=${isEmpty || hasRefusedFiles(snapshot)} @click=${this.#send}>${icon("up")}</button>`;
    // The hidden copy of the draft gives the field its height.
    return html`${this.#draftFiles()}<div part="composer">
      ${chat.host.noAttachments ? nothing : this.#attachButton()}
      <div class="field" data-copy=${chat.draft}>
        <textarea part="input" rows="1" dir=${hasText ? "auto" : nothing} enterkeyhint="send"
          aria-label=${t("message")} placeholder=${t(snapshot.questions.length > 0 ? "answerPlaceholder" : "placeholder")}
          @input=${this.#onInput} @keydown=${this.#onKeyDown} @paste=${this.#onPaste}></textarea>
      </div>
      ${canStop ? stop : nothing}
      ${canStop && isEmpty ? nothing : send}
    </div>`;
  }

  protected override updated(): void {
    const field = this.querySelector("textarea") as HTMLTextAreaElement;
    const { draft } = this.view.chat;
    // Writing an equal value again would end an input method's composition.
    if (field.value !== draft) field.value = draft;
  }

  #draftFiles(): unknown {
    if (this.view.snapshot.attachments.length === 0) return nothing;
    loadFileParts();
    return html`<pagehand-draft-files .view=${this.view}></pagehand-draft-files>`;
  }

  /** The picker has no `accept`, since a file's bytes decide and a text file may have any name. */
  #attachButton(): TemplateResult {
    const button = iconButton({
      icon: pathIcon("paperclip", PAPERCLIP),
      part: "attach",
      label: this.view.t("attach"),
      onClick: () => this.querySelector("input")?.click(),
    });
    return html`${button}<input type="file" multiple hidden @change=${this.#onPicked}>`;
  }

  #onPicked(event: Event): void {
    const picker = event.target as HTMLInputElement;
    if (picker.files) this.view.chat.attach(picker.files);
    // So that the same file can be picked again.
    picker.value = "";
  }

  #onPaste(event: ClipboardEvent): void {
    const { chat } = this.view;
    const pasted = event.clipboardData;
    if (!pasted?.files.length || chat.host.noAttachments) return;
    // Spreadsheets and word processors put a picture of what was copied beside its text.
    if (pasted.types.includes("text/html") && pasted.getData("text/plain")) return;
    event.preventDefault();
    chat.attach(pasted.files);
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
    const { snapshot } = chat.binding;
    if (hasRefusedFiles(snapshot) || (!text && snapshot.attachments.length === 0)) return;
    chat.send(text);
    chat.draft = "";
  }

  #stop(): void {
    this.view.chat.act((client) => client.stop());
  }
}
