import { html, nothing, type TemplateResult } from "lit/html.js";
import type { Snapshot } from "../client/snapshot.js";
import type { AgentError } from "../protocol/errors.js";
import type { AgentElement } from "./agent-element.js";
import type { ClientBinding } from "./client-binding.js";
import { composer, isComposing } from "./composer.js";
import type { ConversationPane } from "./conversation/conversation-pane.js";
import type { HistoryList } from "./history/history-list.js";
import { icon, iconButton } from "./icons.js";
import type { Translate } from "./strings.js";

export interface PanelProps {
  snapshot: Snapshot;
  t: Translate;
  title: string;
  language: string;
}

/** Whether the server never took the message, as opposed to failing to answer it. */
function wasRefused({ statusCode, type }: AgentError): boolean {
  return statusCode !== undefined || type === "network_error";
}

/** The header, the welcome and the composer. What a conversation needs is loaded on first use. */
export class ChatPanel {
  draft = "";
  readonly #host: AgentElement;
  readonly #binding: ClientBinding;
  #pane: ConversationPane | undefined;
  #history: HistoryList | undefined;
  #loadFailed = false;
  #showsHistory = false;
  /** Counts changes of user, so that a late refusal gives no message back to the next one. */
  #user = 0;

  constructor(host: AgentElement, binding: ClientBinding) {
    this.#host = host;
    this.#binding = binding;
  }

  get #input(): HTMLTextAreaElement | null {
    return this.#host.renderRoot.querySelector("textarea");
  }

  /** Moves the focus to the composer, or in the history to the button that leads back. */
  async focus(): Promise<void> {
    await this.#host.updateComplete;
    const target = this.#showsHistory ? "[part=back]" : "textarea";
    this.#host.renderRoot.querySelector<HTMLElement>(target)?.focus({ preventScroll: true });
  }

  /** A move in the DOM has reset the scroll position. */
  reconnected(): void {
    this.#pane?.follow();
  }

  showChat(): void {
    this.#showsHistory = false;
    this.#host.requestUpdate();
  }

  forgetUser(): void {
    this.#user++;
    this.#history?.clear();
    this.#setDraft("");
    this.showChat();
  }

  render(props: PanelProps): TemplateResult {
    const { snapshot, t, title } = props;
    const { inline, open } = this.#host;
    const { messages, approvals, status, offline } = snapshot;
    if ((inline || open) && (messages[0] || approvals[0]) && !this.#loadFailed) this.#loadPane();
    const history = this.#showsHistory && this.#history?.render(props);
    const isEmpty = !messages[0] && status !== "loading";
    const isReady = this.#pane ? isEmpty || messages[0] : isEmpty && !approvals[0];
    const waiting = html`<div class="center">${icon("spinner")}${t("loading")}</div>`;
    const failed = html`<div class="center" role="alert">${t("loadFailed")}</div>`;
    const unready = this.#loadFailed ? failed : waiting;

    return html`<div part="panel" role=${inline ? "region" : "dialog"} aria-label=${title}
      ?hidden=${!inline && !open} @keydown=${this.#onKeyDown} @keyup=${keepTyping} @keypress=${keepTyping}>
      <span class="wrap" tabindex="0" @focus=${() => this.focus()}></span>
      ${this.#header(props)}
      <div role="status">${
        offline ? html`<div part="offline">${icon("spinner")}${t("offline")}</div>` : nothing
      }</div>
      ${this.#showsHistory ? history || unready : nothing}
      <div class="chat" ?hidden=${this.#showsHistory}>
        ${isEmpty ? this.#welcome(t) : nothing}
        ${this.#pane?.transcript(props) ?? nothing}
        ${isReady ? nothing : unready}
        ${this.#error(props)}
        <div class="dock" aria-live="polite">${this.#pane?.approval(props) ?? nothing}</div>
        ${composer({
          t,
          draft: this.draft,
          busy: status === "working" || status === "awaiting-approval",
          onInput: (draft) => this.#setDraft(draft),
          onFocus: () => this.#loadPane(),
          onSend: () => this.#sendDraft(),
          onStop: () => this.#act(() => this.#binding.use().stop()),
        })}
        <slot name="footer"></slot>
      </div>
      <span class="wrap" tabindex="0" @focus=${this.#focusHeader}></span>
    </div>`;
  }

  /** Writing the same value back would end a composition. */
  updated(): void {
    const input = this.#input;
    if (input && input.value !== this.draft) input.value = this.draft;
    this.#pane?.updated();
  }

  #header({ t, title }: PanelProps): TemplateResult {
    const newChat = (): void =>
      this.#act(() => {
        this.#binding.use().newConversation();
        this.showChat();
      });
    return html`<div part="header">
      ${
        this.#showsHistory
          ? iconButton("back", "back", t("back"), this.#toChat)
          : html`<span part="avatar">${icon("spark")}</span>`
      }
      <h2 part="title">${this.#showsHistory ? t("history") : title}</h2>
      <slot name="actions"></slot>
      ${iconButton("plus", "new", t("newChat"), newChat)}
      ${this.#showsHistory ? nothing : iconButton("clock", "history", t("history"), () => this.#showHistory())}
      ${this.#host.inline ? nothing : iconButton("close", "close", t("close"), () => this.#host.toggle(false))}
    </div>`;
  }

  #welcome(t: Translate): TemplateResult {
    const { welcome, suggestions } = this.#host;
    return html`<div part="welcome">
      <slot name="welcome"><span class="mark">${icon("spark")}</span><p>${welcome || t("welcome")}</p></slot>
      <div part="suggestions">${suggestions.map(
        (text) =>
          html`<button part="suggestion" @click=${() => this.#act(() => this.#send(text))}><bdi>${text}</bdi>${icon("up")}</button>`,
      )}</div>
    </div>`;
  }

  #error({ snapshot: { messages, error: current, conversationId }, t }: PanelProps): unknown {
    const last = messages.at(-1);
    const error = current ?? last?.error;
    if (!error) return nothing;
    const failedTurn = last?.status === "ERROR";
    const retry = (): void =>
      this.#act(async () => {
        const client = this.#binding.use();
        if (!failedTurn) return client.openConversation(conversationId as string).catch(() => {});
        const text = messages.at(-2)?.content ?? "";
        if (this.draft.startsWith(text)) this.#setDraft(this.draft.slice(text.length).trimStart());
        await this.#deliver(text, client.retry());
      });
    // The same message would only be refused again.
    const canRetry = (failedTurn || conversationId) && error.code !== "message_too_long";
    return html`<div part="error" role="alert">
      ${icon("alert")}
      <div><b>${t(failedTurn && wasRefused(error) ? "notSent" : "failed")}</b><p dir="auto">${error.message}</p></div>
      ${canRetry ? html`<button class="plain" part="retry" @click=${retry}>${t("retry")}</button>` : nothing}
    </div>`;
  }

  /** Does what a button stands for. The button is about to go, so the focus needs a new place. */
  #act(action: () => unknown): void {
    action();
    this.focus();
  }

  #setDraft(draft: string): void {
    this.draft = draft;
    this.#host.requestUpdate();
  }

  #sendDraft(): void {
    const text = this.draft.trim();
    if (!text) return;
    this.#act(() => this.#send(text));
    this.#setDraft("");
  }

  #send(text: string): void {
    this.#deliver(text, this.#binding.use().sendMessage(text));
  }

  /** The snapshot shows a failure. A message that the server didn't take returns to the composer. */
  async #deliver(text: string, sending: Promise<unknown>): Promise<void> {
    const user = this.#user;
    this.#pane?.follow();
    await sending.catch((error: AgentError) => {
      if (wasRefused(error) && user === this.#user)
        this.#setDraft(`${text}\n\n${this.draft}`.trim());
    });
  }

  #showHistory(): void {
    this.#showsHistory = true;
    this.#history?.clear();
    this.#act(() => this.#host.requestUpdate());
    this.#load(import("./history/history-list.js"), ({ HistoryList }) => {
      this.#history ??= new HistoryList(this.#host, this.#binding, this.#toChat);
      this.#history.load();
    });
  }

  #loadPane(): void {
    if (this.#pane) return;
    this.#load(import("./conversation/conversation-pane.js"), ({ ConversationPane }) => {
      this.#pane ??= new ConversationPane(this.#host, this.#binding, this.#toChat);
    });
  }

  async #load<Module>(loading: Promise<Module>, use: (module: Module) => void): Promise<void> {
    try {
      use(await loading);
      this.#loadFailed = false;
    } catch (error) {
      this.#loadFailed = true;
      console.error(error);
    }
    this.#host.requestUpdate();
  }

  readonly #toChat = (): void => this.#act(() => this.showChat());

  readonly #focusHeader = (): void =>
    this.#host.renderRoot.querySelector<HTMLElement>("[part=header] button")?.focus();

  readonly #onKeyDown = (event: KeyboardEvent): void => {
    keepTyping(event);
    if (event.key !== "Escape" || isComposing(event) || event.defaultPrevented) return;
    if (this.#showsHistory) this.#toChat();
    else if (this.#host.inline) return;
    else this.#host.toggle(false);
    event.stopPropagation();
  };
}

/** From outside, a key in the composer seems to come from no field, and would fire the page's shortcuts. */
function keepTyping(event: KeyboardEvent): void {
  const isText = event.key?.length === 1 && !event.ctrlKey && !event.metaKey;
  if (isText && event.target instanceof HTMLTextAreaElement) event.stopPropagation();
}
