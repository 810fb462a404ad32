import type { ReactiveController } from "lit";
import type { ChatHost } from "../chat.js";

const DIALOG = "[role=dialog], [role=alertdialog], [aria-modal=true]";

/**
 * A modal that is made by script, as those of Radix, MUI and Bootstrap are, listens on the document.
 * It takes back a focus that leaves it, closes on a press elsewhere, and blocks scrolling there.
 * While one shows, this keeps it from learning that the chat is being used.
 */
export class FocusTraps implements ReactiveController {
  readonly #host: ChatHost;
  #listening = new AbortController();

  constructor(host: ChatHost) {
    this.#host = host;
    host.addController(this);
  }

  hostConnected(): void {
    this.#listening = new AbortController();
    const { signal } = this.#listening;
    // Some traps listen in the capture phase, where only the window comes before the document.
    const first = { signal, capture: true };
    addEventListener("focusin", (event) => this.#hideArrival(event), first);
    addEventListener("focusout", (event) => this.#hideDeparture(event), first);
    for (const type of ["pointerdown", "wheel", "touchmove"])
      this.#host.addEventListener(type, (event) => this.#hideUse(event), { signal, passive: true });
  }

  hostDisconnected(): void {
    this.#listening.abort();
  }

  #hideArrival(event: FocusEvent): void {
    // The chat's own listeners get a copy, which stays inside its shadow root.
    if (this.#hideUse(event))
      event.composedPath()[0]?.dispatchEvent(new FocusEvent("focusin", { bubbles: true }));
  }

  #hideDeparture(event: FocusEvent): void {
    if (event.relatedTarget === this.#host && (event.target as Element).closest(DIALOG))
      event.stopPropagation();
  }

  /** Says whether it did. Slotted content is the app's own, and its framework needs its events. */
  #hideUse(event: Event): boolean {
    const [origin] = event.composedPath();
    if (!(origin instanceof Node) || !this.#host.renderRoot.contains(origin)) return false;
    const isBesideDialog = [...document.querySelectorAll(DIALOG)].some(
      (dialog) => dialog.getClientRects().length > 0 && !dialog.contains(this.#host),
    );
    if (isBesideDialog) event.stopPropagation();
    return isBesideDialog;
  }
}
