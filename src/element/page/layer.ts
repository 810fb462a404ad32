import type { ReactiveController } from "lit";
import type { ChatHost } from "../chat.js";

/**
 * Puts the launcher and the panel in the browser's top layer, where no `z-index`, `transform` or
 * `overflow` of the page can cover or clip them. A page that sets `--rtc-z-index` has chosen their
 * layer itself.
 */
export class Layer implements ReactiveController {
  /** Whether the panel is a modal dialog for now. Only `Raising` changes it. */
  isRaised = false;
  readonly #host: ChatHost;
  /** Whether the element has been moved since it was last placed, which closes a popover. */
  #needsPlacing = true;
  #placed: HTMLElement | null = null;

  constructor(host: ChatHost) {
    this.#host = host;
    host.addController(this);
  }

  /** Enters the top layer again, after something has taken the chat out of it. */
  place(): void {
    this.#needsPlacing = true;
    this.hostUpdated();
  }

  hostConnected(): void {
    this.#needsPlacing = true;
  }

  hostUpdated(): void {
    const host = this.#host;
    const layer = host.renderRoot.querySelector<HTMLElement>(".layer");
    const dialog = host.renderRoot.querySelector("dialog");
    if (!host.isConnected || !layer || !dialog) return;

    if (this.#needsPlacing || layer !== this.#placed) {
      const hasOwnLayer = getComputedStyle(host).getPropertyValue("--rtc-z-index") !== "";
      layer.togglePopover(!hasOwnLayer);
      this.#needsPlacing = false;
      this.#placed = layer;
    }

    // Unlike `show()`, the attribute leaves the focus where it is.
    if (!dialog.matches(":modal")) dialog.open = host.open;
  }
}
