import type { ReactiveController } from "lit";
import type { ChatHost } from "../chat.js";
import type { Layer } from "./layer.js";

/**
 * A modal dialog makes everything else inert, the top layer included. The only way for the panel
 * to be usable beside one is to become the topmost modal, which is called being raised here.
 */
export class Raising implements ReactiveController {
  readonly #host: ChatHost;
  readonly #layer: Layer;

  constructor(host: ChatHost, layer: Layer) {
    this.#host = host;
    this.#layer = layer;
    host.addController(this);
  }

  get isRaised(): boolean {
    return this.#layer.isRaised;
  }

  set isRaised(isRaised: boolean) {
    if (isRaised === this.isRaised) return;
    this.#layer.isRaised = isRaised;
    this.#host.requestUpdate();
  }

  /** Goes above whatever has entered the top layer since the chat did. */
  bringToFront(): void {
    const root = this.#host.renderRoot;
    root.querySelector<HTMLElement>(".layer:popover-open")?.hidePopover();
    root.querySelector<HTMLDialogElement>("dialog:modal")?.close();
    this.#layer.place();
    this.hostUpdated();
  }

  hostUpdate(): void {
    if (!this.#host.open && !this.#host.inline) this.#layer.isRaised = false;
  }

  hostUpdated(): void {
    const host = this.#host;
    const dialog = host.renderRoot.querySelector("dialog");
    if (!host.isConnected || !dialog || dialog.matches(":modal") === this.isRaised) return;
    if (this.isRaised) {
      dialog.open = false;
      dialog.showModal();
      // Not the first button, which would take an Enter that was meant for the page.
      dialog.focus();
    } else {
      dialog.close();
      dialog.open = host.open;
    }
  }
}
