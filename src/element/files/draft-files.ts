import { type CSSResultGroup, html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import type { Attachment } from "../../client/snapshot.js";
import { icon } from "../all-icons.js";
import { buttonStyles } from "../button-styles.js";
import { ChatPart } from "../chat-part.js";
import { iconButton } from "../icons.js";
import { attachmentProblem, fileIcon, fileLabel, formatSize } from "./file-words.js";
import { Previews } from "./previews.js";
import { fileStyles } from "./styles.js";

/** The files that wait in the composer. */
export class DraftFiles extends ChatPart {
  static override styles: CSSResultGroup = [buttonStyles, fileStyles];

  readonly #previews = new Previews(this, (id) => this.view.chat.binding.use().getAttachment(id));
  #scrolledTo: Element | null = null;

  protected override willUpdate(): void {
    const { attachments } = this.view.snapshot;
    const shown = this.isConnected ? attachments.filter(({ status }) => status !== "failed") : [];
    this.#previews.show(shown);
  }

  protected override render(): TemplateResult {
    const { snapshot, t } = this.view;
    const draw = (file: Attachment): TemplateResult => this.#attachment(file);
    return html`<div class="draft-files">
        <ul part="attachments" aria-label=${t("attachments")}>
          ${repeat(snapshot.attachments, ({ id }) => id, draw)}
        </ul>
        <pagehand-more-below .view=${this.view}></pagehand-more-below>
      </div>
      ${this.#refusals()}`;
  }

  /** Brings the first refusal into view, or else the newest file. */
  protected override updated(): void {
    const box = this.firstElementChild as HTMLElement;
    const chip = box.querySelector("[data-status=failed]") ?? box.querySelector("li:last-child");
    if (chip && chip !== this.#scrolledTo)
      box.scrollTop += chip.getBoundingClientRect().top - box.getBoundingClientRect().top;
    this.#scrolledTo = chip;
  }

  /** Says why the message can't be sent. It stays in view however long the list is. */
  #refusals(): unknown {
    const { chat, snapshot, t } = this.view;
    const refused = snapshot.attachments.filter(({ status }) => status === "failed");
    if (refused.length === 0) return nothing;
    const remove = (): void =>
      chat.act((client) => {
        for (const { id } of refused) client.removeAttachment(id);
      });
    return html`<div class="refused-files" part="refused-files">
      <p role="alert">${t("filesRefused", { count: refused.length })}</p>
      <button class="plain" part="remove-refused" @click=${remove}>${t("removeRefused")}</button>
    </div>`;
  }

  #attachment(file: Attachment): TemplateResult {
    const { chat, t } = this.view;
    const { id, name, status, error } = file;
    const url = this.#previews.url(id);
    const symbol = status === "failed" ? icon("alert") : fileIcon();
    const remove = iconButton({
      icon: icon("close"),
      part: "remove-attachment",
      label: t("removeNamed", { name }),
      onClick: () => chat.act((client) => client.removeAttachment(id)),
    });
    return html`<li class="file-chip" part="attachment" data-status=${status}
      data-code=${error?.code ?? nothing}>
      <span class="thumbnail">
        ${url ? html`<img src=${url} alt="" @error=${() => this.#previews.fail(id)}>` : symbol}
      </span>
      ${fileLabel(file, this.#detail(file))}
      ${remove}
    </li>`;
  }

  #detail(file: Attachment): TemplateResult {
    const { t, language } = this.view;
    if (file.status === "failed")
      return html`<small role="alert">${attachmentProblem(file, t, language)}</small>`;
    if (file.status === "uploading")
      return html`<progress max="100" value=${file.progress ?? nothing} aria-label=${t("uploading")}></progress>`;
    if (file.unseen) return html`<small class="caution" role="alert">${t("fileUnseen")}</small>`;
    return html`<small>${formatSize(file.size, language)}</small>`;
  }
}
