import { type CSSResult, LitElement, type PropertyDeclarations } from "lit";
import type { Snapshot } from "../client/snapshot.js";
import type { Chat } from "./chat.js";
import type { Translate } from "./strings.js";

/** What `<rtc-agent>` passes to each of its parts. */
export interface View {
  chat: Chat;
  snapshot: Snapshot;
  t: Translate;
  title: string;
  language: string;
  /** Undefined where the layout follows the page. */
  direction: "rtl" | undefined;
}

/**
 * A component inside `<rtc-agent>`. It has no shadow root of its own and draws into the element's,
 * so that the page's `::part()` rules and slotted content reach it without being forwarded.
 */
export class ChatPart extends LitElement {
  static override properties: PropertyDeclarations = { view: { attribute: false } };

  declare view: View;

  protected override createRenderRoot(): HTMLElement {
    this.adoptStyles((this.constructor as typeof ChatPart).elementStyles as CSSResult[]);
    this.classList.add("chat-part");
    return this;
  }

  /** Adds styles to the element's shadow root, such as those of code that was fetched later. */
  adoptStyles(styles: CSSResult[]): void {
    const root = this.getRootNode() as ShadowRoot;
    const sheets = styles.map((style) => style.styleSheet as CSSStyleSheet);
    root.adoptedStyleSheets = [...new Set([...root.adoptedStyleSheets, ...sheets])];
  }
}

/** A page may load Pagehand twice, and then the first copy keeps the tag. */
export function defineTag(tag: string, component: CustomElementConstructor): void {
  if (!customElements.get(tag)) customElements.define(tag, component);
}
