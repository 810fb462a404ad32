import { html, nothing, type TemplateResult } from "lit/html.js";
import { toError } from "../../protocol/errors.js";
import type { Conversation } from "../../protocol/wire.js";
import type { AgentElement } from "../agent-element.js";
import type { PanelProps } from "../chat-panel.js";
import type { ClientBinding } from "../client-binding.js";
import { icon, iconButton } from "../icons.js";
import { historyStyles } from "./styles.js";

const PAGE = 50;

interface State {
  conversations?: Conversation[];
  hasMore?: boolean;
  /** The conversation whose deletion waits to be confirmed. */
  deleting?: string;
  failure?: { message: string; retry(): void };
}

/** The user's conversations, to open or delete. */
export class HistoryList {
  readonly #host: AgentElement;
  readonly #binding: ClientBinding;
  readonly #onOpened: () => void;
  /** Replaced to start afresh, so that an answer that comes late changes nothing on show. */
  #state: State = {};

  constructor(host: AgentElement, binding: ClientBinding, onOpened: () => void) {
    this.#host = host;
    this.#binding = binding;
    this.#onOpened = onOpened;
    host.addStyles(historyStyles);
  }

  clear(): void {
    this.#state = {};
  }

  load(): void {
    this.clear();
    this.#loadMore();
  }

  render(props: PanelProps): TemplateResult {
    const { t } = props;
    const { conversations, hasMore, failure } = this.#state;
    const notice = conversations ? t("noHistory") : [icon("spinner"), t("loading")];
    return html`<div part="conversations">
      ${
        failure
          ? html`<div part="error" role="alert">${icon("alert")}
              <div><b>${t("failed")}</b><p dir="auto">${failure.message}</p></div>
              <button class="plain" part="retry" @click=${failure.retry}>${t("retry")}</button>
            </div>`
          : nothing
      }
      ${conversations?.[0] || failure ? nothing : html`<div class="center">${notice}</div>`}
      <ul>${conversations?.map((conversation) => this.#row(conversation, props))}</ul>
      ${hasMore ? html`<button class="plain" @click=${() => this.#loadMore()}>${t("moreHistory")}</button>` : nothing}
    </div>`;
  }

  #row({ id, title, updatedAt }: Conversation, props: PanelProps): TemplateResult {
    const { t, snapshot, language } = props;
    if (id === this.#state.deleting) {
      return html`<li part="conversation" class="deleting">
        <span>${t("confirmDelete", { title })}</span>
        <button class="plain" data-cancel @click=${() => this.#ask(undefined, `[data-id="${CSS.escape(id)}"]`)}>${t("cancel")}</button>
        <button class="plain danger" @click=${() => this.#delete(id)}>${t("delete")}</button>
      </li>`;
    }
    return html`<li part="conversation">
      <button class="open" data-id=${id} aria-current=${id === snapshot.conversationId} @click=${() => this.#open(id)}>
        <bdi>${title}</bdi><time datetime=${updatedAt}>${formatTime(new Date(updatedAt), language)}</time>
      </button>
      ${iconButton("trash", "delete", t("deleteNamed", { title }), () => this.#ask(id, "[data-cancel]"))}
    </li>`;
  }

  async #ask(deleting: string | undefined, focus: string): Promise<void> {
    this.#state.deleting = deleting;
    this.#host.requestUpdate();
    await this.#host.updateComplete;
    this.#host.renderRoot.querySelector<HTMLElement>(focus)?.focus();
  }

  #loadMore(): void {
    this.#attempt(async (state) => {
      const known = state.conversations ?? [];
      const page = await this.#binding
        .use()
        .getConversations({ limit: PAGE, offset: known.length });
      state.conversations = [...new Map([...known, ...page].map((row) => [row.id, row])).values()];
      state.hasMore = page.length === PAGE;
    });
  }

  #open(id: string): void {
    this.#attempt(async () => {
      await this.#binding.use().openConversation(id);
      this.#onOpened();
    });
  }

  #delete(id: string): void {
    this.#attempt(async (state) => {
      await this.#binding.use().deleteConversation(id);
      state.conversations = state.conversations?.filter((other) => other.id !== id);
      this.#host.focus();
    });
  }

  async #attempt(action: (state: State) => Promise<void>): Promise<void> {
    const state = this.#state;
    state.failure = undefined;
    this.#host.requestUpdate();
    await action(state).catch((error) => {
      const retry = (): void => {
        this.#attempt(action);
        this.#host.focus();
      };
      state.failure = { message: toError(error).message, retry };
    });
    this.#host.requestUpdate();
  }
}

function formatTime(date: Date, language: string): string {
  const isToday = date.toDateString() === new Date().toDateString();
  const style = isToday ? ({ timeStyle: "short" } as const) : ({ dateStyle: "medium" } as const);
  try {
    return date.toLocaleString(language, style);
  } catch {
    // The page's `lang` is missing or malformed.
    return date.toLocaleString(undefined, style);
  }
}
