import type { ReactiveController } from "lit";
import { Chat, type ChatHost } from "../chat.js";
import { claimKey } from "./claim-key.js";

/** The chats whose element left the page a moment ago, in the order in which they left. */
const justLeft = new Set<Chat>();

/**
 * Decides which chat an element shows. Turbo and htmx replace the page's body without running its
 * scripts again, so an element that takes another's place carries on that one's chat, with its
 * client, its functions and its running calls.
 */
export class ChatHandover implements ReactiveController {
  chat: Chat;
  readonly #host: ChatHost;
  #isConnected = false;

  constructor(chat: Chat) {
    this.chat = chat;
    this.#host = chat.host;
    this.#host.addController(this);
  }

  /** Whether the element is in the page, and it is clear which chat is its own. */
  get isSettled(): boolean {
    return this.#isConnected && this.chat.host === this.#host;
  }

  // A move takes the element out only for an instant, and a swap may add the new element before it
  // removes the old one. So nothing is decided until the code that changes the page has finished.
  hostConnected(): void {
    const wasOpen = this.#host.open;
    queueMicrotask(() => {
      const { open } = this.#host;
      this.#arrive();
      // What the page's script has set in the meantime counts for more than the last page's state.
      if (open !== wasOpen) this.#host.open = open;
    });
  }

  hostDisconnected(): void {
    const { chat } = this;
    if (!this.isSettled) return;
    justLeft.add(chat);
    setTimeout(() => justLeft.delete(chat));
    queueMicrotask(() => {
      if (this.#host.isConnected) return;
      this.#isConnected = false;
      if (chat.host === this.#host) chat.binding.disconnect();
    });
  }

  #arrive(): void {
    const host = this.#host;
    if (!host.isConnected) return;
    if (this.chat.host !== host) this.#takeBack();
    else if (this.chat.key === undefined) this.#replacePredecessor();
    if (this.chat.key === undefined) this.#claimKey(this.chat);
    this.#isConnected = true;
    this.chat.binding.connect();
    host.requestUpdate();
  }

  /** An element whose client the page has already used or set starts a chat of its own. */
  #replacePredecessor(): void {
    const { binding, functions } = this.chat;
    const chat = [...justLeft].find(({ host }) => !host.isConnected && host.id === this.#host.id);
    if (!chat || binding.current) return;
    if (functions) chat.setFunctions(functions);
    this.#adopt(chat);
  }

  /** The element is back in the page, after another took over its chat. */
  #takeBack(): void {
    const previous = this.chat;
    if (previous.host.isConnected) {
      this.chat = new Chat(this.#host);
      this.chat.setFunctions(previous.functions);
    } else this.#adopt(previous);
  }

  /** The new markup lacks what a script had set on the last element, so that is carried over. */
  #adopt(chat: Chat): void {
    const host = this.#host;
    const previous = chat.host;
    for (const [name, value] of chat.mirrored)
      if (value !== null && !host.hasAttribute(name)) host.setAttribute(name, value);
    host.strings ??= previous.strings;
    if (host.suggestions.length === 0 && !previous.hasAttribute("suggestions"))
      host.suggestions = previous.suggestions;
    host.open = previous.open;
    chat.host = host;
    this.chat = chat;
  }

  #claimKey(chat: Chat): void {
    chat.key = claimKey({
      isPresent: () => chat.host.isConnected,
      onLost() {
        chat.key = undefined;
        chat.binding.release();
      },
    });
    chat.restore();
  }
}
