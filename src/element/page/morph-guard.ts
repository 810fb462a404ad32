import type { ReactiveController, ReactiveElement } from "lit";

/** The server's markup never has this attribute, so only a morph removes it. */
const MARK = "data-live";

/**
 * Idiomorph, Turbo and Livewire morph a page: they make each element's attributes and children
 * match new markup from the server. That would close the panel, and undo what a script has set.
 * This tells a morph from a deliberate change of one attribute, and puts those attributes back.
 */
export class MorphGuard implements ReactiveController {
  readonly #host: ReactiveElement;
  /** Where the attributes to put back are kept. `null` stands for one that is absent. */
  readonly #mirrored: () => Map<string, string | null>;
  readonly #observer = new MutationObserver((records) => this.#onChangeFromOutside(records));

  constructor(host: ReactiveElement, mirrored: () => Map<string, string | null>) {
    this.#mirrored = mirrored;
    this.#host = host;
    host.addController(this);
  }

  hostConnected(): void {
    this.#host.toggleAttribute(MARK, true);
    this.#observer.observe(this.#host, { attributes: true });
  }

  hostDisconnected(): void {
    this.#observer.disconnect();
  }

  hostUpdate(): void {
    this.#onChangeFromOutside(this.#observer.takeRecords());
  }

  /** Whatever changed during the update was written by Lit. */
  hostUpdated(): void {
    if (!this.#host.isConnected) return;
    const names = this.#observer.takeRecords().map(({ attributeName }) => attributeName as string);
    for (const name of [...names, "open"])
      this.#mirrored().set(name, this.#host.getAttribute(name));
  }

  #onChangeFromOutside(records: MutationRecord[]): void {
    const host = this.#host;
    if (records.length === 0) return;
    if (host.hasAttribute(MARK)) {
      for (const { attributeName } of records) this.#mirrored().delete(attributeName as string);
      return;
    }
    host.toggleAttribute(MARK, true);
    for (const [name, value] of this.#mirrored()) {
      if (value === null) host.removeAttribute(name);
      else host.setAttribute(name, value);
    }
    this.#observer.takeRecords();
    // The morph has also removed the cards that functions drew.
    host.requestUpdate();
  }
}
