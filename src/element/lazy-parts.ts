import type { ChatHost } from "./chat.js";
import { fetchCode } from "./fetch-code.js";
import type { PartName, PartState, Parts } from "./parts.js";

/** Each module defines its own tags. */
const MODULES: Record<PartName, () => Promise<unknown>> = {
  conversation: () => import("./conversation/conversation-parts.js"),
  asking: () => import("./asking/index.js"),
  history: () => import("./history/history-list.js"),
};

/** Fetches parts of the chat on first use, and draws the element again when they have come. */
export class LazyParts implements Parts {
  readonly #host: ChatHost;
  readonly #states = new Map<PartName, PartState>();

  constructor(host: ChatHost) {
    this.#host = host;
  }

  state(name: PartName): PartState | undefined {
    return this.#states.get(name);
  }

  /**
   * A part stays "loading" while the server is out of reach. It has "failed" if it doesn't come
   * even though the server answers, which takes a reload: a deploy has removed its file, or the
   * browser is Firefox, which never repeats an `import()` that has failed.
   */
  async load(name: PartName): Promise<void> {
    if (this.state(name)) return;
    this.#states.set(name, "loading");
    let serverAnswered = false;
    await fetchCode(MODULES[name], async () => {
      this.#change(name, serverAnswered ? "failed" : "loading");
      serverAnswered = await answers(this.#host.ownServerUrl);
    });
    this.#change(name, "ready");
  }

  #change(name: PartName, state: PartState): void {
    this.#states.set(name, state);
    this.#host.requestUpdate();
  }
}

/** A status from 500 up is what a proxy says when the server behind it is down. */
function answers(url: string): Promise<boolean> {
  return fetch(url, { method: "HEAD", cache: "no-store" }).then(
    ({ status }) => status < 500,
    () => false,
  );
}
