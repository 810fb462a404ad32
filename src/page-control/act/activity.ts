import { pause } from "../../base/waiting.js";
import { HOVERED } from "../input/hover-styles.js";
import { replaceMethod } from "../input/replace-method.js";
import { isOurs } from "../read/off-limits.js";
import { watchRequests } from "../watch-requests.js";
import type { Reaction } from "./hands.js";
import { OwnWork } from "./own-work.js";
import { windowsOf } from "./scopes.js";

/** The page counts as settled once nothing has happened for this long. */
const QUIET_MS = 80;
const POLL_MS = 20;

/** How long a page that keeps changing is waited for, and how long a request. */
const CHANGING_MS = 1_500;
const LOADING_MS = 10_000;

/** A timer up to this long is taken for a part of the reaction, such as a search's debounce. */
const SHORT_TIMER_MS = 1_000;

/** Watches what the page does in reaction to one action, until the signal aborts. */
export class Activity {
  reaction: Reaction = "none";
  /** Whether a request was still open when the wait ended. */
  isStillLoading = false;
  readonly #signal: AbortSignal;
  readonly #ownWork = new OwnWork();
  readonly #documents: Document[];
  readonly #oldAnimations: Set<Animation>;
  readonly #timers = new Set<unknown>();
  readonly #path = location.pathname;
  #hasRedrawn = false;
  #isActing = true;
  #requests = 0;
  #lastAt = 0;

  constructor(scopes: (Document | ShadowRoot)[], signal: AbortSignal) {
    this.#signal = signal;
    const observer = new MutationObserver((records) => {
      const changes = records.filter(isPageChange);
      if (changes.length > 0) this.#note();
      this.#hasRedrawn ||= changes.some(({ type }) => type !== "attributes");
    });
    signal.addEventListener("abort", () => observer.disconnect());
    const everything = { subtree: true, childList: true, attributes: true, characterData: true };
    for (const scope of scopes) {
      observer.observe(scope, everything);
      for (const type of ["input", "change", "submit", "invalid", "toggle"])
        scope.addEventListener(type, () => this.#note({ isOwn: true }), { capture: true, signal });
    }
    const windows = windowsOf(scopes);
    this.#documents = windows.map((view) => view.document);
    this.#oldAnimations = new Set(this.#animations());
    for (const view of windows) {
      watchRequests(view, signal, () => this.#beginRequest());
      this.#watchTimers(view);
      view.addEventListener("hashchange", () => this.#note({ isOwn: true }), { signal });
      if (view !== window) this.#watchFrameLoad(view);
    }
  }

  /** For just before the action sends events. */
  begin(): void {
    void this.#ownWork.begin();
  }

  /** Resolves once the page has come to rest, or has been given long enough. */
  async settle(): Promise<void> {
    // What a framework does in a microtask still belongs to the action.
    await nextTask();
    this.#isActing = false;
    const start = performance.now();
    let loadedAt = start;
    this.#lastAt = start;
    for (;;) {
      await pause(POLL_MS, this.#signal);
      await nextTask();
      this.#signal.throwIfAborted();
      const now = performance.now();
      if (this.#requests > 0) loadedAt = now;
      // A router changes the address at once, and draws when it has the time and the route's code.
      const isRouting = location.pathname !== this.#path && !this.#hasRedrawn;
      const isBusy =
        isRouting || this.#requests > 0 || this.#timers.size > 0 || this.#isAnimating();
      if (!isBusy && now - this.#lastAt >= QUIET_MS) break;
      if (now - loadedAt >= CHANGING_MS || now - start >= LOADING_MS) break;
    }
    this.isStillLoading = this.#requests > 0;
    this.#isActing = true;
  }

  /** The page has changed, made a request or taken a value. */
  #note({ isOwn = this.#ownWork.isRunning } = {}): void {
    if (this.reaction !== "done") this.reaction = isOwn ? "done" : "unclear";
    this.#lastAt = performance.now();
  }

  /** Returns what to call when the request has ended. */
  #beginRequest(): () => void {
    this.#requests++;
    this.#note();
    return () => {
      this.#requests--;
      this.#note();
    };
  }

  /** Only the timers that the action itself sets count, so a clock on the page keeps nobody waiting. */
  #watchTimers(view: Window): void {
    replaceMethod(view, "setTimeout", this.#signal, (set) => (handler, ms = 0, ...rest) => {
      const followed = typeof handler === "function" ? this.#ownWork.follow(handler) : handler;
      const id = set.call(view, followed, ms, ...rest);
      if (this.#isActing && ms <= SHORT_TIMER_MS) {
        this.#timers.add(id);
        set.call(view, () => this.#timers.delete(id), ms);
      }
      return id;
    });
    replaceMethod(view, "clearTimeout", this.#signal, (clear) => (id) => {
      this.#timers.delete(id);
      clear.call(view, id);
    });
    replaceMethod(view, "requestAnimationFrame", this.#signal, (request) => (callback) => {
      return request.call(view, this.#ownWork.follow(callback));
    });
  }

  #watchFrameLoad(view: Window): void {
    const options = { signal: this.#signal, once: true };
    const frame = view.frameElement;
    const onLeave = (): void => {
      this.#note({ isOwn: true });
      frame?.addEventListener("load", this.#beginRequest(), options);
    };
    view.addEventListener("beforeunload", onLeave, options);
  }

  #animations(): Animation[] {
    return this.#documents.flatMap((page) => page.getAnimations());
  }

  /** A menu that is sliding in can't be hit yet. An endless animation is only decoration. */
  #isAnimating(): boolean {
    return this.#animations().some((animation) => {
      const isShort = Number(animation.effect?.getComputedTiming().endTime) <= SHORT_TIMER_MS;
      return isShort && animation.playState === "running" && !this.#oldAnimations.has(animation);
    });
  }
}

function isPageChange(record: MutationRecord): boolean {
  const { target, attributeName, addedNodes, removedNodes } = record;
  if (attributeName === HOVERED) return false;
  const nodes = record.type === "childList" ? [...addedNodes, ...removedNodes] : [target];
  return nodes.some((node) => node.nodeType !== Node.ELEMENT_NODE || !isOurs(node as Element));
}

/** A tab in the background lets a chain of timers fire only once a minute. A message breaks the chain. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(undefined);
  });
}
