import type { ReactiveController } from "lit";
import type { Chat, ChatHost } from "../chat.js";
import { coversPage } from "./phone.js";

const TAB_STOPS = 'a[href], button, input, select, textarea, summary, [tabindex="0"]';

/**
 * Keeps the focus in the chat until the user or the page moves it elsewhere. A browser drops it on
 * the body when the focused control goes away, when the element is moved, and on a page load.
 */
export class FocusKeeper implements ReactiveController {
  readonly #host: ChatHost;
  readonly #chat: () => Chat;
  readonly #observer = new MutationObserver(() => this.#recover());
  #listening = new AbortController();
  /** The focus is to move in, but the panel is still being fetched. */
  #isOwed = false;

  constructor(host: ChatHost, chat: () => Chat) {
    this.#host = host;
    this.#chat = chat;
    host.addController(this);
  }

  hostConnected(): void {
    this.#listening = new AbortController();
    const options = { signal: this.#listening.signal, capture: true };
    const root = this.#host.renderRoot;
    root.addEventListener("focusin", () => this.#setHasFocus(true), options);
    root.addEventListener("focusout", (event) => this.#onFocusOut(event), options);
    document.addEventListener("keydown", (event) => this.#onKeyDown(event), options);
    const changes = { subtree: true, childList: true, attributeFilter: ["hidden", "disabled"] };
    this.#observer.observe(root, changes);
    // This class is fetched on first use, so the focus may have come, or been dropped, before it listened.
    if (this.#isFocusInside()) this.#setHasFocus(true);
    else this.#recover();
  }

  hostDisconnected(): void {
    this.#listening.abort();
    this.#observer.disconnect();
  }

  hostUpdated(): void {
    this.#recover();
  }

  /** Focuses the composer, the way back from the history, or the launcher, whichever shows. */
  async moveIn(): Promise<void> {
    await this.#drawn();
    this.#focusFirstShown();
  }

  async #drawn(): Promise<void> {
    // An update can ask for another. The parts then draw themselves one step later.
    while (!(await this.#host.updateComplete));
    await Promise.resolve();
  }

  #focusFirstShown(): void {
    const targets = this.#host.renderRoot.querySelectorAll<HTMLElement>(
      "[part=input], [part=back], [part=launcher]",
    );
    const target = [...targets].find(isShown);
    this.#isOwed = !target && this.#host.isConnected;
    target?.focus({ preventScroll: true });
  }

  #setHasFocus(hasFocus: boolean): void {
    const chat = this.#chat();
    chat.hasFocus = hasFocus;
    chat.save();
  }

  /** Browsers differ in whether a control that goes away fires this, so the control is asked. */
  #onFocusOut({ target }: Event): void {
    const control = target as HTMLElement;
    const { signal } = this.#listening;
    queueMicrotask(() => {
      const wasTakenAway = signal.aborted || !isUsable(control);
      if (!wasTakenAway && !this.#isFocusInside()) this.#setHasFocus(false);
    });
  }

  /** Unlike `:focus-within`, this sees into the top layer, and holds while another window is in front. */
  #isFocusInside(): boolean {
    return this.#host.contains((this.#host.getRootNode() as Document).activeElement);
  }

  /** Waits first, because a part that replaces a control may give the focus a better place. */
  async #recover(): Promise<void> {
    await this.#drawn();
    const chat = this.#chat();
    if (this.#isOwed) this.#focusFirstShown();
    if (!chat.hasFocus || chat.host !== this.#host || !this.#host.isConnected) return;
    const focused = this.#host.shadowRoot?.activeElement;
    const isLost = focused ? !isUsable(focused) : document.activeElement === document.body;
    if (isLost) this.#focusFirstShown();
  }

  /** While the panel covers the page, Tab must not reach the controls behind it. The agent's own may. */
  #onKeyDown(event: KeyboardEvent): void {
    if (event.key !== "Tab" || !event.isTrusted || !coversPage(this.#host)) return;
    const path = event.composedPath();
    const isInChat = path.includes(this.#host);
    if (!isInChat && path.some((node) => node instanceof HTMLDialogElement)) return;

    const stops = tabStops(this.#host.renderRoot);
    if (event.shiftKey) stops.reverse();
    if (isInChat && !path.includes(stops.at(-1) as Element)) return;
    event.preventDefault();
    stops[0]?.focus();
  }
}

function isShown(element: Element): boolean {
  return element.getClientRects().length > 0;
}

function isUsable(element: Element): boolean {
  return element.isConnected && !element.matches(":disabled, [hidden], [hidden] *");
}

/** In the order in which they are drawn, with slotted content in its slot's place. */
function tabStops(parent: ParentNode): HTMLElement[] {
  const slotted = parent instanceof HTMLSlotElement ? parent.assignedElements() : [];
  const children = slotted.length > 0 ? slotted : [...parent.children];
  return children.flatMap((child) => {
    const isStop = child.matches(TAB_STOPS) && isUsable(child) && isShown(child);
    return isStop ? [child as HTMLElement, ...tabStops(child)] : tabStops(child);
  });
}
