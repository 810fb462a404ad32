import type { ReactiveController } from "lit";
import type { Chat, ChatHost } from "../chat.js";
import { fetchCode } from "../fetch-code.js";
import type { FocusKeeper } from "./focus-keeper.js";

/** Fetches the handling of presses and of the focus, at the first sign that the chat is in use. */
export class LazyInteraction implements ReactiveController {
  readonly #host: ChatHost;
  readonly #chat: () => Chat;
  #loading: Promise<FocusKeeper> | undefined;
  #wantsFocus = false;

  constructor(host: ChatHost, chat: () => Chat) {
    this.#host = host;
    this.#chat = chat;
    host.addController(this);
    for (const type of ["pointerover", "focusin"]) host.addEventListener(type, () => this.#load());
  }

  hostUpdated(): void {
    const { hasFocus, binding } = this.#chat();
    if (this.#host.open || hasFocus || binding.current?.getSnapshot().conversationId) this.#load();
  }

  async moveFocusIn(): Promise<void> {
    this.#wantsFocus = true;
    const focus = await this.#load();
    if (this.#wantsFocus) await focus.moveIn();
  }

  /** The chat works without it meanwhile. */
  #load(): Promise<FocusKeeper> {
    this.#loading ??= fetchCode(
      () => import("./interaction.js"),
      () => {
        // By the time that it comes, the user may be typing elsewhere.
        this.#wantsFocus = false;
      },
    ).then(({ watchInteraction }) => watchInteraction(this.#host, this.#chat));
    return this.#loading;
  }
}
