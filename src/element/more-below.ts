import { type CSSResultGroup, css, html, type TemplateResult } from "lit";
import { icon } from "./all-icons.js";
import { ChatPart } from "./chat-part.js";

/** How much of the box's height one press scrolls, so that nothing passes unseen under the button. */
const PAGE_SHARE = 0.7;

/**
 * The last child of a box that scrolls. It says so while the box's end is out of sight, since a
 * phone shows no scrollbar, and a list that is cut off between two items looks complete.
 */
export class MoreBelow extends ChatPart {
  static override styles: CSSResultGroup = css`
    .more-below { position: sticky; bottom: -4px; height: 0; }
    .more-below > div {
      position: absolute; inset: auto 0 0; display: flex; justify-content: center; padding-block: 14px 6px;
      background: linear-gradient(transparent, var(--_background) 70%); pointer-events: none;
    }
    [part="more-below"] {
      display: flex; align-items: center; gap: 4px; padding: 4px 12px; pointer-events: auto;
      border: 1px solid; border-radius: 99px; background: var(--_background);
      color: var(--_link); font-size: 13px; font-weight: 600;
    }
    [part="more-below"] svg { width: 15px; height: 15px; }
    .more-below-end { position: relative; top: -4px; height: 1px; }
  `;

  #observer: IntersectionObserver | undefined;
  #hasMore = false;

  override connectedCallback(): void {
    super.connectedCallback();
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#observer?.disconnect();
    this.#observer = undefined;
  }

  protected override render(): TemplateResult {
    // The keyboard and screen readers reach all of the box anyway, so the button is no stop for them.
    return html`<div class="more-below" aria-hidden="true" ?hidden=${!this.#hasMore}><div>
        <button part="more-below" tabindex="-1" @click=${this.#scrollOn}
          @mousedown=${(event: Event) => event.preventDefault()}>${icon("down")}${this.view.t("moreBelow")}</button>
      </div></div>
      <div class="more-below-end"></div>`;
  }

  protected override updated(): void {
    if (this.#observer || !this.isConnected) return;
    const onChange = (entries: IntersectionObserverEntry[]): void => {
      this.#hasMore = !entries.at(-1)?.isIntersecting;
      this.requestUpdate();
    };
    this.#observer = new IntersectionObserver(onChange, { root: this.parentElement });
    this.#observer.observe(this.lastElementChild as Element);
  }

  #scrollOn(): void {
    const box = this.parentElement as HTMLElement;
    box.scrollTop += box.clientHeight * PAGE_SHARE;
  }
}
