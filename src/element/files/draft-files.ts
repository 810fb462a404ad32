import { type CSSResultGroup, html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import type { Attachment } from "../../client/snapshot.js";
import { icon } from "../all-icons.js";
import { ChatPart } from "../chat-part.js";
import { iconButton } from "../icons.js";
import { attachmentProblem, fileIcon, fileLabel, formatSize } from "./file-words.js";
import { Previews } from "./previews.js";
import { fileStyles } from "./styles.js";

/** The files that wait in the composer. */
export class DraftFiles extends ChatPart {
  static override styles: CSSResultGroup = fileStyles;

  readonly #previews = new Previews(this, (id) => this.view.chat.binding.use().getAttachment(id));
  #newestId: string | undefined;

  protected override willUpdate(): void {
    const { attachments } = this.view.snapshot;
    const shown = this.isConnected ? attachments.filter(({ status }) => status !== "failed") : [];
    this.#previews.show(shown);
  }

  protected override render(): TemplateResult {
    const { snapshot, t } = this.view;
    const draw = (file: Attachment): TemplateResult => this.#attachment(file);
    return html`<ul part="attachments" aria-label=${t("attachments")}>
      ${repeat(snapshot.attachments, ({ id }) => id, draw)}
    </ul>`;
  }

  protected override updated(): void {
    const newestId = this.view.snapshot.attachments.at(-1)?.id;
    const list = this.firstElementChild as HTMLElement;
    if (newestId !== this.#newestId) list.scrollTop = list.scrollHeight;
    this.#newestId = newestId;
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
