import type { ReactiveController } from "lit";
import type { ChatHost } from "../chat.js";
import type { View } from "../chat-part.js";
import { waitingKeys } from "../snapshot-facts.js";
import type { Layer } from "./layer.js";
import { coversPage } from "./phone.js";
import { Raising } from "./raising.js";

/** No event says that something has covered the chat, so while a call waits, it is checked this often. */
const LOOK_MS = 250;

/**
 * Lets the chat and the page's modal dialogs take turns. Only one of them can be usable at a time.
 * The chat stays in view, and is raised when it needs an answer or is pressed. A press beside it,
 * or the answer, gives the turn back to the page.
 */
export class OverDialogs implements ReactiveController {
  readonly #host: ChatHost;
  readonly #raising: Raising;
  #listening = new AbortController();
  #timer: ReturnType<typeof setInterval> | undefined;
  /** The page's dialog that the chat is drawn above. */
  #dialog: HTMLDialogElement | undefined;
  /** The key of the approval or question that waits. */
  #waiting: string | undefined;
  /** The user has put this one aside, to look at the page. */
  #putAside: string | undefined;
  #wasRaisedByPress = false;

  constructor(host: ChatHost, layer: Layer) {
    this.#host = host;
    this.#raising = new Raising(host, layer);
    host.addController(this);
  }

  hostConnected(): void {
    this.#listening = new AbortController();
    const options = { signal: this.#listening.signal, capture: true };
    // A modal dialog always takes the focus when it opens.
    addEventListener("focusin", (event) => this.#stayInView(event), options);
    addEventListener("click", (event) => this.#onClick(event), options);
    this.#host.renderRoot.addEventListener("cancel", () => this.#putChatAside(), options);
  }

  hostDisconnected(): void {
    this.#listening.abort();
    clearInterval(this.#timer);
    this.#waiting = undefined;
  }

  /** To be called with each new view. */
  follow({ snapshot }: View): void {
    const [waiting] = waitingKeys(snapshot);
    if (waiting === this.#waiting) return;
    this.#waiting = waiting;
    clearInterval(this.#timer);
    if (waiting) this.#timer = setInterval(() => this.#raiseIfCovered(), LOOK_MS);
    else if (!this.#wasRaisedByPress) this.#raising.isRaised = false;
  }

  #raiseIfCovered(): void {
    if (this.#waiting === this.#putAside || !this.#isCovered()) return;
    this.#wasRaisedByPress = false;
    if (this.#raising.isRaised) this.#raising.bringToFront();
    else this.#raising.isRaised = true;
  }

  #isCovered(): boolean {
    const host = this.#host;
    const card = host.renderRoot
      .querySelector("[part=approve], [part=question]")
      ?.getBoundingClientRect();
    if (!card?.width) return false;
    // An inline chat may just be scrolled out of sight, which is no reason to raise it.
    if (host.inline && !this.#raising.isRaised) {
      const dialogs = [...document.querySelectorAll("dialog:modal")];
      return host.closest("[inert]") !== null || dialogs.some((dialog) => !dialog.contains(host));
    }
    const root = host.getRootNode() as Document | ShadowRoot;
    const top = root.elementFromPoint(card.x + card.width / 2, card.y + card.height / 2);
    return top !== null && !host.contains(top);
  }

  #stayInView(event: Event): void {
    const dialog = this.#pageDialog(event);
    const host = this.#host;
    if (!dialog || dialog === this.#dialog || this.#raising.isRaised) return;
    // On a phone the chat would hide the whole dialog.
    if (!host.open || host.inline || coversPage(host)) return;
    this.#raising.bringToFront();
    if (!host.renderRoot.querySelector(":popover-open")) return;
    this.#dialog = dialog;
    const onClose = (): void => {
      this.#dialog = undefined;
      this.#raising.isRaised = false;
    };
    dialog.addEventListener("close", onClose, { once: true });
  }

  #onClick(event: MouseEvent): void {
    // A click by keyboard has no position.
    if (event.detail === 0) return;
    const root = this.#host.renderRoot;
    const panel = root.querySelector("dialog");
    if (this.#raising.isRaised) {
      const isOnBackdrop = panel && event.composedPath()[0] === panel && !isWithin(panel, event);
      if (isOnBackdrop) this.#putChatAside();
      return;
    }
    // The chat is inert, so a press on it goes to the dialog behind it.
    const shown = this.#host.open ? panel : root.querySelector("[part=launcher]");
    if (!this.#dialog || this.#pageDialog(event) !== this.#dialog) return;
    if (!shown || !isWithin(shown, event)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    this.#raiseAndPress(event);
  }

  async #raiseAndPress({ x, y }: MouseEvent): Promise<void> {
    const host = this.#host;
    const wasOpen = host.open;
    this.#wasRaisedByPress = true;
    this.#raising.isRaised = true;
    host.toggle(true);
    await host.updateComplete;
    const control = host.shadowRoot?.elementFromPoint(x, y)?.closest<HTMLElement>("button, a");
    if (wasOpen) control?.click();
  }

  #putChatAside(): void {
    this.#putAside = this.#waiting;
    this.#raising.isRaised = false;
  }

  #pageDialog(event: Event): HTMLDialogElement | undefined {
    const path = event.composedPath();
    if (path.includes(this.#host)) return undefined;
    const dialogs = path.filter((node) => node instanceof HTMLDialogElement);
    return dialogs.find((dialog) => dialog.matches(":modal") && !dialog.contains(this.#host));
  }
}

function isWithin(element: Element, { x, y }: MouseEvent): boolean {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return x >= left && x <= right && y >= top && y <= bottom;
}
