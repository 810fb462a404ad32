import { type Deferred, defer, unlessAborted } from "../../base/waiting.js";

/** A download, a 204 or a cancelled prompt never says that the navigation is off. */
const LEAVING_MS = 5_000;

export function inBrowser(): boolean {
  return typeof document !== "undefined";
}

export function isHidden(): boolean {
  return inBrowser() && document.hidden;
}

export interface LifecycleHooks {
  /** The page is being unloaded or cached. Only synchronous work is sure to happen. */
  onHide(): void;
  /** It came back from the page cache. */
  onRestore(): void;
  onVisibility(): void;
}

interface NavigateEvent extends Event {
  destination: { sameDocument: boolean };
  downloadRequest: string | null;
}

/** Knows whether the page is there to stay. */
export class PageLifecycle {
  #leaving: Deferred<void> | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  get isLeaving(): boolean {
    return this.#leaving !== undefined;
  }

  listen(hooks: LifecycleHooks, signal: AbortSignal): void {
    if (!inBrowser()) return;
    const on = (
      target: EventTarget | undefined,
      type: string,
      listener: (event: Event) => void,
    ): void => target?.addEventListener(type, listener, { signal });
    const { navigation } = window as { navigation?: EventTarget };

    on(navigation, "navigate", (event) => {
      const { destination, downloadRequest } = event as NavigateEvent;
      if (!destination.sameDocument && downloadRequest === null) this.#leave();
    });
    on(navigation, "navigatesuccess", () => this.#stay());
    on(navigation, "navigateerror", () => this.#stay());
    on(window, "pagehide", hooks.onHide);
    on(window, "pageshow", (event) => {
      if (!(event as PageTransitionEvent).persisted) return;
      this.#stay();
      hooks.onRestore();
    });
    on(document, "visibilitychange", hooks.onVisibility);
  }

  /** Only during a turn, since some browsers don't cache a page that has this listener. */
  watchUnload(signal: AbortSignal): void {
    if (inBrowser()) addEventListener("beforeunload", () => this.#leave(), { signal });
  }

  /** Resolves once the page no longer seems to be leaving. */
  async staying(signal: AbortSignal): Promise<void> {
    while (this.#leaving) await unlessAborted(this.#leaving.promise, signal);
    signal.throwIfAborted();
  }

  #leave(): void {
    this.#leaving ??= defer();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#stay(), LEAVING_MS);
  }

  #stay(): void {
    clearTimeout(this.#timer);
    this.#leaving?.resolve();
    this.#leaving = undefined;
  }
}
