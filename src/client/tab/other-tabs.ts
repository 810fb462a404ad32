import { inBrowser } from "./page-lifecycle.js";

export interface TabNews {
  /** Something happened to this conversation. With none named, it may be any. */
  onChange(conversationId: string | undefined): void;
  onSignOut(): void;
}

/** Hints between the origin's tabs. The server has the truth, so a lost hint only delays. */
export class OtherTabs {
  readonly #name: string;
  #channel: BroadcastChannel | undefined;

  constructor(name: string) {
    this.#name = name;
  }

  /** It closes with the signal, since a message would evict a page from the back/forward cache. */
  listen(news: TabNews, signal: AbortSignal): void {
    if (!inBrowser()) return;
    const channel = new BroadcastChannel(this.#name);
    channel.onmessage = ({ data }) => (data === null ? news.onSignOut() : news.onChange(data));
    this.#channel = channel;
    signal.addEventListener("abort", () => {
      channel.close();
      if (this.#channel === channel) this.#channel = undefined;
    });
  }

  tellChange(conversationId: string | undefined): void {
    this.#channel?.postMessage(conversationId);
  }

  tellSignOut(): void {
    this.#channel?.postMessage(null);
  }
}
