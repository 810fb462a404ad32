import type { ReactiveController } from "lit";
import type { Chat, ChatHost } from "../chat.js";
import type { FocusKeeper } from "./focus-keeper.js";

/** Fetches the handling of presses and of the focus, at the first sign that the chat is in use. */
export class LazyInteraction implements ReactiveController {
  readonly #host: ChatHost;
  readonly #chat: () => Chat;
  #loading: Promise<FocusKeeper | undefined> | undefined;

  constructor(host: ChatHost, chat: () => Chat) {
    this.#host = host;
    this.#chat = chat;
    host.addController(this);
    for (const type of ["pointerover", "focusin"]) host.addEventListener(type, () => this.load());
  }

  hostUpdated(): void {
    const { hasFocus, binding } = this.#chat();
    if (this.#host.open || hasFocus || binding.current?.getSnapshot().conversationId) this.load();
  }

  /** Resolves undefined if the download fails. The chat works without it. */
  load(): Promise<FocusKeeper | undefined> {
    this.#loading ??= import("./interaction.js").then(
      ({ watchInteraction }) => watchInteraction(this.#host, this.#chat),
      (error) => void console.error(error),
    );
    return this.#loading;
  }
}
