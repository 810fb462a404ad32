import type { ReactiveController } from "lit";
import type { ChatHost } from "../chat.js";

/**
 * Puts the launcher and the panel in the browser's top layer, where no `z-index`, `transform` or
 * `overflow` of the page can cover or clip them. A page that sets `--rtc-z-index` has chosen their
 * layer itself.
 *
 * A modal dialog makes everything else inert, the top layer included. The only way to be usable
 * beside one is to become the topmost modal, which is called being raised here.
 */
export class Layer implements ReactiveController {
  readonly #host: ChatHost;
  #isRaised = false;
  /** Whether the element has been moved since it was last placed, which closes a popover. */
  #needsPlacing = true;
  #placed: HTMLElement | null = null;

  constructor(host: ChatHost) {
    this.#host = host;
    host.addController(this);
  }

  get isRaised(): boolean {
    return this.#isRaised;
  }

  set isRaised(isRaised: boolean) {
    if (isRaised === this.#isRaised) return;
    this.#isRaised = isRaised;
    this.#host.requestUpdate();
  }

  /** Enters the top layer again, after something has taken the chat out of it. */
  place(): void {
    this.#needsPlacing = true;
    this.hostUpdated();
  }

  hostConnected(): void {
    this.#needsPlacing = true;
  }

  hostUpdate(): void {
    if (!this.#host.open && !this.#host.inline) this.#isRaised = false;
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

    if (this.#isRaised && !dialog.matches(":modal")) {
      dialog.open = false;
      dialog.showModal();
      // Not the first button, which would take an Enter that was meant for the page.
      dialog.focus();
    } else if (!this.#isRaised && dialog.matches(":modal")) dialog.close();
    // Unlike `show()`, the attribute leaves the focus where it is.
    if (!this.#isRaised) dialog.open = host.open;
  }
}
