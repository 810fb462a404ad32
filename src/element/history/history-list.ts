import { type CSSResultGroup, html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { toError } from "../../base/to-error.js";
import { toLocale } from "../../base/to-locale.js";
import type { AgentClient } from "../../client/agent-client.js";
import type { Conversation } from "../../protocol/wire.js";
import { focusEditor, textEditor, textEditorStyles } from "../actions/text-editor.js";
import { icon } from "../all-icons.js";
import { buttonStyles } from "../button-styles.js";
import { ChatPart, defineTag } from "../chat-part.js";
import { errorBanner } from "../conversation/error-banner.js";
import { errorStyles } from "../conversation/error-styles.js";
import { iconButton } from "../icons.js";
import { english } from "../languages/english.js";
import { addEnglish } from "../languages/translator.js";
import { disabledAtFirst } from "../page/disabled-at-first.js";
import { loading } from "../placeholder.js";
import { historyStyles } from "./styles.js";

const PAGE = 50;

type Action = (client: AgentClient) => Promise<void>;

/** The user's conversations, to open, rename or delete. It is made anew each time that it is shown. */
class HistoryList extends ChatPart {
  static override styles: CSSResultGroup = [
    buttonStyles,
    historyStyles,
    errorStyles,
    textEditorStyles,
  ];

  #conversations: Conversation[] | undefined;
  #hasMore = false;
  /** The conversation whose deletion waits to be confirmed. */
  #deleting: string | undefined;
  #failure: { error: Error; action: Action } | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    addEventListener("online", this.#onOnline);
    if (!this.#conversations) this.#attempt(this.#loadMore);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    removeEventListener("online", this.#onOnline);
  }

  protected override render(): TemplateResult {
    const { t } = this.view;
    const more = html`<button class="plain" @click=${() => this.#attempt(this.#loadMore)}>${t("moreHistory")}</button>`;
    const rows = repeat(
      this.#conversations ?? [],
      ({ id }) => id,
      (row) => (row.id === this.#deleting ? this.#confirmation(row) : this.#row(row)),
    );
    return html`<div part="conversations">
      ${this.#notice()}<ul>${rows}</ul>${this.#hasMore ? more : nothing}
    </div>`;
  }

  #notice(): unknown {
    const { t } = this.view;
    if (this.#failure) {
      const { error, action } = this.#failure;
      return errorBanner({ heading: t("failed"), error, onRetry: () => this.#attempt(action) }, t);
    }
    if (!this.#conversations) return loading(this.view);
    return this.#conversations.length > 0
      ? nothing
      : html`<div class="center">${t("noHistory")}</div>`;
  }

  #row({ id, title, updatedAt }: Conversation): TemplateResult {
    const { t, snapshot, language } = this.view;
    const draft = this.view.chat.writing[id];
    if (draft !== undefined) return this.#titleEditor(id, draft);
    const status = snapshot.background?.find((turn) => turn.conversationId === id)?.status;
    const subtitle = status
      ? html`<span class="activity ${status}">${t(status)}</span>`
      : html`<time datetime=${updatedAt}>${formatTime(new Date(updatedAt), language)}</time>`;
    const rename = iconButton({
      icon: icon("pencil"),
      part: "rename",
      label: t("renameNamed", { title }),
      onClick: () => this.#setTitleDraft(id, title),
    });
    const trash = iconButton({
      icon: icon("trash"),
      part: "delete",
      label: t("deleteNamed", { title }),
      onClick: () => this.#setDeleting(id, "[data-cancel]"),
    });
    return html`<li part="conversation">
      <button class="open" data-id=${id} aria-current=${id === snapshot.conversationId}
        @click=${() => this.#open(id)}><bdi>${title}</bdi>${subtitle}</button>
      ${rename}${trash}
    </li>`;
  }

  #titleEditor(id: string, text: string): TemplateResult {
    const { chat, t } = this.view;
    const editor = textEditor(
      {
        part: "title-editor",
        id,
        label: t("conversationTitle"),
        text,
        submitLabel: t("save"),
        canSubmit: text.trim() !== "",
        onInput: (written) => chat.write(id, written),
        onSubmit: () => this.#rename(id),
        onCancel: () => this.#setTitleDraft(id, undefined),
      },
      t,
    );
    return html`<li part="conversation" class="renaming">${editor}</li>`;
  }

  /** Opens or closes the field for a title, and takes the focus along. */
  async #setTitleDraft(id: string, text: string | undefined): Promise<void> {
    this.view.chat.write(id, text);
    this.#failure = undefined;
    this.requestUpdate();
    await this.updateComplete;
    if (text !== undefined) focusEditor(this, id)?.select();
    else this.querySelector<HTMLElement>(`[data-id="${CSS.escape(id)}"]`)?.focus();
  }

  /** The field stays until the server has the title, so that a failure loses nothing. */
  #rename(id: string): void {
    this.#attempt(async (client) => {
      const renamed = await client.renameConversation(id, this.view.chat.writing[id] ?? "");
      this.#conversations = this.#conversations?.map((row) => (row.id === id ? renamed : row));
      await this.#setTitleDraft(id, undefined);
    });
  }

  #confirmation({ id, title }: Conversation): TemplateResult {
    const { t } = this.view;
    const cancel = (): unknown => this.#setDeleting(undefined, `[data-id="${CSS.escape(id)}"]`);
    return html`<li part="conversation" class="deleting">
      <span>${t("confirmDelete", { title })}</span>
      <button class="plain" data-cancel @click=${cancel}>${t("cancel")}</button>
      <button class="plain danger" ${disabledAtFirst()} @click=${() => this.#delete(id)}>${t("delete")}</button>
    </li>`;
  }

  async #setDeleting(id: string | undefined, toFocus: string): Promise<void> {
    this.#deleting = id;
    this.requestUpdate();
    await this.updateComplete;
    this.querySelector<HTMLElement>(toFocus)?.focus();
  }

  readonly #loadMore: Action = async (client) => {
    const page = await client.getConversations({
      limit: PAGE,
      offset: this.#conversations?.length,
    });
    // Read only now, since a row may have been renamed or deleted during the request.
    const known = this.#conversations ?? [];
    // A conversation that was used meanwhile moves up, so a page can repeat one.
    const byId = new Map([...known, ...page].map((row) => [row.id, row]));
    this.#conversations = [...byId.values()];
    this.#hasMore = page.length === PAGE;
  };

  #open(id: string): void {
    this.#attempt(async (client) => {
      await client.openConversation(id);
      this.view.chat.show("chat");
    });
  }

  #delete(id: string): void {
    this.#attempt(async (client) => {
      await client.deleteConversation(id);
      this.#conversations = this.#conversations?.filter((other) => other.id !== id);
    });
  }

  /** Only loading is tried again unasked. The user may have thought better of anything else. */
  readonly #onOnline = (): void => {
    if (this.#failure?.action === this.#loadMore) this.#attempt(this.#loadMore);
  };

  async #attempt(action: Action): Promise<void> {
    this.#failure = undefined;
    this.requestUpdate();
    try {
      await action(this.view.chat.binding.use());
    } catch (error) {
      this.#failure = { error: toError(error), action };
    }
    this.requestUpdate();
  }
}

addEnglish(english);
defineTag("pagehand-history", HistoryList);

function formatTime(date: Date, language: string): string {
  const isToday = date.toDateString() === new Date().toDateString();
  const style = isToday ? ({ timeStyle: "short" } as const) : ({ dateStyle: "medium" } as const);
  return date.toLocaleString(toLocale(language), style);
}
