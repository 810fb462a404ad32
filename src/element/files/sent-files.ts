import {
  type CSSResultGroup,
  html,
  nothing,
  type PropertyDeclarations,
  type TemplateResult,
} from "lit";
import { repeat } from "lit/directives/repeat.js";
import type { AgentClient } from "../../client/agent-client.js";
import type { FilePart, UnsavedFile } from "../../protocol/files.js";
import { icon } from "../all-icons.js";
import { ChatPart } from "../chat-part.js";
import { pathIcon } from "../icons.js";
import type { Translate } from "../strings.js";
import { fileIcon, fileLabel, formatSize } from "./file-words.js";
import { Previews } from "./previews.js";
import { saveToDisk } from "./save-to-disk.js";
import { fileStyles } from "./styles.js";

/** The files of a message or a call. An image is shown, and each is a download. */
export class SentFiles extends ChatPart {
  static override styles: CSSResultGroup = fileStyles;
  static override properties: PropertyDeclarations = {
    files: { attribute: false },
    unsaved: { attribute: false },
    unseen: { attribute: false },
    progress: { attribute: false },
    t: { attribute: false },
  };

  declare files: readonly FilePart[] | undefined;
  declare unsaved: readonly UnsavedFile[] | undefined;
  /** The ids of those that the model couldn't take. */
  declare unseen: readonly string[] | undefined;
  declare progress: number | undefined;
  declare t: Translate;

  readonly #previews = new Previews(this, (id) => this.#agent.client.getAttachment(id));
  readonly #downloads = new Map<string, "fetching" | "failed">();

  get #agent(): HTMLElement & { client: AgentClient } {
    return (this.getRootNode() as ShadowRoot).host as HTMLElement & { client: AgentClient };
  }

  protected override willUpdate(): void {
    this.#previews.show(this.isConnected ? (this.files ?? []) : []);
  }

  protected override render(): TemplateResult {
    const { files = [], unsaved = [], progress, t } = this;
    const draw = (file: FilePart): TemplateResult => this.#file(file);
    const bar = html`<progress max="100" value=${progress ?? 0} aria-label=${t("uploading")}></progress>`;
    return html`<ul part="files">
      ${repeat(files, ({ id }) => id, draw)}
      ${unsaved.map((file) => this.#unsavedFile(file))}
      ${progress === undefined ? nothing : html`<li class="upload">${bar}</li>`}
    </ul>`;
  }

  #file(file: FilePart): TemplateResult {
    const { t } = this;
    const { id, name } = file;
    const url = this.#previews.url(id);
    const download = this.#downloads.get(id);
    const label = t("downloadNamed", { name });
    const content = url
      ? html`<img src=${url} alt=${name} @error=${() => this.#previews.fail(id)}>`
      : this.#summary(file, download === "fetching");
    return html`<li>
      <button class=${url ? "picture" : "file-chip"} part=${url ? "image" : "file"} title=${label}
        aria-label=${label} @click=${() => this.#download(file)}>${content}</button>
      ${this.unseen?.includes(id) ? html`<small class="caution">${t("fileUnseen")}</small>` : nothing}
      ${download === "failed" ? html`<small role="alert" class="caution">${t("downloadFailed")}</small>` : nothing}
    </li>`;
  }

  #summary(file: FilePart, isFetching: boolean): TemplateResult {
    const language = this.#agent?.closest("[lang]")?.getAttribute("lang") ?? "";
    return html`<span class="thumbnail">${fileIcon()}</span>
      ${fileLabel(file, html`<small>${formatSize(file.size, language)}</small>`)}
      ${isFetching ? icon("spinner") : pathIcon("download", "M12 4v11m-5-5 5 5 5-5M5 20h14")}`;
  }

  #unsavedFile(file: UnsavedFile): TemplateResult {
    const { t } = this;
    const cause = file.code === "file_too_large" ? t("errorFileTooLarge") : "";
    return html`<li class="file-chip" part="file" data-status="failed" data-code=${file.code}>
      <span class="thumbnail">${icon("alert")}</span>
      ${fileLabel(file, html`<small>${t("fileNotSaved")} ${cause}</small>`)}
    </li>`;
  }

  async #download({ id }: FilePart): Promise<void> {
    if (this.#downloads.get(id) === "fetching") return;
    this.#downloads.set(id, "fetching");
    this.requestUpdate();
    try {
      saveToDisk(await this.#agent.client.getAttachment(id));
      this.#downloads.delete(id);
    } catch {
      this.#downloads.set(id, "failed");
    }
    this.requestUpdate();
  }
}
