import { type CSSResultGroup, html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Message } from "../../client/snapshot.js";
import { MessageActions } from "../actions/message-actions.js";
import { actionStyles } from "../actions/styles.js";
import { icon } from "../all-icons.js";
import { buttonStyles } from "../button-styles.js";
import { ChatPart } from "../chat-part.js";
import { fileNames } from "../files/file-names.js";
import { iconButton } from "../icons.js";
import { followLink } from "../page/follow-link.js";
import { showDestination } from "../page/show-destination.js";
import { AppCards } from "./app-cards.js";
import { callStyles } from "./call-styles.js";
import { markdownStyles } from "./markdown-styles.js";
import { assistantMessage, userMessage } from "./message.js";
import { reasoningStyles } from "./reasoning.js";
import { ScrollFollower } from "./scroll-follower.js";
import { transcriptStyles } from "./styles.js";

/** How many messages are drawn at first, and added each time that the reader reaches the top. */
const PAGE = 20;

/** The messages of the open conversation. */
export class Transcript extends ChatPart {
  static override styles: CSSResultGroup = [
    buttonStyles,
    transcriptStyles,
    markdownStyles,
    callStyles,
    reasoningStyles,
    actionStyles,
  ];

  readonly #appCards = new AppCards();
  readonly #follower = new ScrollFollower({
    onChange: () => this.requestUpdate(),
    onTop: () => this.#showEarlier(),
  });
  readonly #actions = new MessageActions(this, () => this.#follower.holdStill());
  /** The open cards and the unfolded reasoning. Each change makes a new set. */
  #expanded: ReadonlySet<string> = new Set();
  #firstMessageId: string | undefined;
  #lastSentId: string | undefined;
  /** The index of the first message that is drawn. */
  #from = 0;

  override connectedCallback(): void {
    super.connectedCallback();
    // A move in the DOM resets the scroll position.
    this.#follower.follow();
  }

  protected override willUpdate(): void {
    const { chat, snapshot } = this.view;
    const { messages } = snapshot;
    const isAnotherConversation = messages[0]?.id !== this.#firstMessageId;
    if (isAnotherConversation || this.#from >= messages.length) {
      this.#firstMessageId = messages[0]?.id;
      this.#from = Math.max(0, messages.length - PAGE);
      this.#expanded = new Set();
    }
    const lastSentId = messages.findLast(({ role }) => role === "user")?.id;
    if (lastSentId !== this.#lastSentId) this.#follower.follow();
    this.#lastSentId = lastSentId;
    this.#appCards.draw(messages.slice(this.#from), chat);
  }

  protected override render(): TemplateResult {
    const { chat, snapshot, t } = this.view;
    const { messages } = snapshot;
    const earlier = html`<button class="plain" part="earlier" @click=${this.#showEarlier}>${t("earlier")}</button>`;
    const latest = iconButton({
      icon: icon("down"),
      part: "latest",
      label: t("latest"),
      onClick: () => this.#follower.follow(),
    });
    // In the capture phase, so that the address is read before an app's router changes it.
    const onClick = {
      capture: true,
      handleEvent: (event: MouseEvent) => {
        showDestination(event, chat);
        followLink(event, chat);
      },
    };
    return html`<div class="transcript" ?hidden=${messages.length === 0}>
      <div part="messages" role="log" tabindex="0" aria-label=${t("conversation")} @click=${onClick}>
        <div class="list">
          ${this.#from > 0 ? earlier : nothing}
          ${messages.map((message, index) => (index < this.#from ? nothing : this.#message(message, index)))}
        </div>
      </div>
      ${this.#follower.isFollowing ? nothing : latest}
    </div>`;
  }

  protected override updated(): void {
    this.#follower.watch(this.querySelector("[part=messages]") as HTMLElement);
  }

  #message(message: Message, index: number): unknown {
    const { snapshot, t, title } = this.view;
    const isLast = message === snapshot.messages.at(-1);
    const isStalled = snapshot.offline || snapshot.elsewhere === "closed";
    const expanded = this.#expanded;
    // The user's message lists them for its whole turn.
    const unseenFiles = snapshot.messages[index - 1]?.unseenFiles;
    // A long conversation stays cheap, because a message is drawn again only if one of these changes.
    const inputs = [message, isLast, isStalled, t, title, expanded, this.#appCards.version];
    const body = (): TemplateResult => {
      if (message.role === "user") return userMessage(message, t);
      return assistantMessage(message, {
        t,
        title,
        isLast,
        isStalled,
        expanded,
        fileNames: fileNames(snapshot.messages),
        unseenFiles,
        appCard: (id) => this.#appCards.content(id),
        onToggle: (id) => this.#toggle(id),
        onUndo: (id, options) => this.view.chat.binding.use().undo(id, options),
      });
    };
    const actions = this.#actions;
    return guard(
      [...inputs, ...actions.inputs(message)],
      () => actions.editor(message) ?? html`${body()}${actions.below(message, isLast)}`,
    );
  }

  /** `key` is a call's id, or the place of some reasoning. */
  #toggle(key: string): void {
    const expanded = new Set(this.#expanded);
    if (!expanded.delete(key)) expanded.add(key);
    this.#expanded = expanded;
    this.#follower.holdStill();
    this.requestUpdate();
  }

  #showEarlier(): void {
    if (this.#from === 0) return;
    this.#from = Math.max(0, this.#from - PAGE);
    this.#follower.keepPlace();
    this.requestUpdate();
  }
}
