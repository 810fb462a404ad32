import { render } from "lit/html.js";

/** A server has no `HTMLElement`, and only needs this module to load. */
const Base = globalThis.HTMLElement ?? Object;

/** Draws a Lit template in a shadow root. `LitElement` would do the same for 2 kB more. */
export abstract class BaseElement extends Base {
  readonly renderRoot = this.attachShadow({ mode: "open" });
  #update: Promise<void> | undefined;

  get updateComplete(): Promise<void> {
    return this.#update ?? Promise.resolve();
  }

  requestUpdate(): void {
    this.#update ??= Promise.resolve().then(() => {
      this.#update = undefined;
      if (!this.isConnected) return;
      render(this.render(), this.renderRoot);
      this.updated();
    });
  }

  /** A constructed sheet, unlike a `<style>`, needs no leave from a CSP. */
  addStyles(css: string): void {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    this.renderRoot.adoptedStyleSheets = [...this.renderRoot.adoptedStyleSheets, sheet];
  }

  protected abstract render(): unknown;

  protected abstract updated(): void;
}
