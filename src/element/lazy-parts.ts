import type { ReactiveControllerHost } from "lit";
import type { PartName, Parts } from "./placeholder.js";

/** Each module defines its own tags. */
const MODULES: Record<PartName, () => Promise<unknown>> = {
  conversation: () => import("./conversation/conversation-parts.js"),
  asking: () => import("./asking/index.js"),
  history: () => import("./history/history-list.js"),
};

/** Fetches parts of the chat on first use, and draws the element again when they have come. */
export class LazyParts implements Parts {
  readonly #host: ReactiveControllerHost;
  readonly #states = new Map<PartName, "loading" | "ready" | "failed">();

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
  }

  state(name: PartName): "loading" | "ready" | "failed" | undefined {
    return this.#states.get(name);
  }

  /** Tries again after a failure. */
  async load(name: PartName): Promise<void> {
    const state = this.state(name);
    if (state === "loading" || state === "ready") return;
    this.#states.set(name, "loading");
    try {
      await MODULES[name]();
      this.#states.set(name, "ready");
    } catch (error) {
      this.#states.set(name, "failed");
      console.error(error);
    }
    this.#host.requestUpdate();
  }
}
