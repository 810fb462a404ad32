import * as md from "streaming-markdown";
import type { Translate } from "../strings.js";

/** The parser tracks no more levels than this. */
const DEEPEST = 24;

/** Noncharacters, which stand in for `_` and `$` on their way through the parser. */
const UNDERSCORE = "\ufdd0";
const DOLLAR = "\ufdd1";

const TAGS: Record<number, string> = {
  [md.PARAGRAPH]: "p",
  [md.BLOCKQUOTE]: "blockquote",
  [md.LINE_BREAK]: "br",
  [md.RULE]: "hr",
  [md.ITALIC_AST]: "em",
  [md.ITALIC_UND]: "em",
  [md.STRONG_AST]: "strong",
  [md.STRONG_UND]: "strong",
  [md.STRIKE]: "s",
  [md.CODE_INLINE]: "code",
  [md.LINK]: "a",
  [md.RAW_URL]: "a",
  [md.IMAGE]: "a",
  [md.LIST_UNORDERED]: "ul",
  [md.LIST_ORDERED]: "ol",
  [md.LIST_ITEM]: "li",
  [md.TABLE_ROW]: "tr",
};

/** A slice of `text` for the parser, which would take `order_id` for emphasis and `$x` for maths. */
export function mask(text: string, start: number, end: number): string {
  const isWord = (index: number): boolean => /[\p{L}\p{N}]/u.test(text.charAt(index));
  return text.slice(start, end).replace(/[_$\r]/g, (character, offset) => {
    if (character !== "_") return character === "$" ? DOLLAR : "";
    return isWord(start + offset - 1) && isWord(start + offset + 1) ? UNDERSCORE : character;
  });
}

function unmask(text: string): string {
  return text.replaceAll(UNDERSCORE, "_").replaceAll(DOLLAR, "$");
}

function append(parent: Element, tag: string, className?: string): HTMLElement {
  const element = parent.appendChild(document.createElement(tag));
  if (className) element.className = className;
  return element;
}

/** Builds a reply's DOM from a fixed set of tags. Text stays text, and an image becomes a link. */
export class MarkdownNodes implements md.Renderer<undefined> {
  readonly data = undefined;
  readonly #open: { node: HTMLElement; token: number; address?: string }[];
  readonly #t: Translate;
  readonly #pending: () => string;

  /** `pending` gives the characters that the parser is still deciding on. */
  constructor(root: HTMLElement, t: Translate, pending: () => string) {
    this.#open = [{ node: root, token: md.DOCUMENT }];
    this.#t = t;
    this.#pending = pending;
  }

  get #top(): { node: HTMLElement; token: number; address?: string } {
    return this.#open.at(-1) as { node: HTMLElement; token: number };
  }

  add_token(_: undefined, token: md.Token): void {
    if (this.#open.length >= DEEPEST) throw new RangeError("The Markdown nests too deeply.");
    const node = this.#create(token, this.#top.node);
    if (this.#open.length === 1) node.dir = "auto";
    this.#open.push({ node, token });
  }

  end_token(): void {
    if (this.#open.length === 1) return;
    const { node, token, address } = this.#top;
    this.#open.pop();
    if (node.localName !== "a") return;
    if (token === md.RAW_URL) {
      // The sentence's own punctuation is no part of the address.
      const text = node.textContent ?? "";
      let end = text.search(/[\u3001\u3002\uff01-\uff1f]|$/);
      const trailing = text.includes("(") ? ".,;:!?'\"" : ".,;:!?'\")";
      while (trailing.includes(text.charAt(end - 1)) && end > 0) end--;
      node.textContent = text.slice(0, end);
      node.after(text.slice(end));
      link(node, text.slice(0, end));
    } else if (address === undefined) {
      // Brackets with no address, as in "[1]", were only text.
      node.replaceWith(
        token === md.IMAGE ? "![" : "[",
        ...node.childNodes,
        unmask(this.#pending()).trim(),
      );
    } else {
      if (!node.textContent) node.append(token === md.IMAGE ? this.#t("image") : address);
      link(node, address.split(/ ["']/)[0] ?? "");
    }
  }

  add_text(_: undefined, text: string): void {
    const { node } = this.#top;
    if (node.lastChild instanceof Text) node.lastChild.appendData(unmask(text));
    else node.append(unmask(text));
  }

  set_attr(_: undefined, attribute: md.Attr, value: string): void {
    const { node } = this.#top;
    if (attribute === md.START) node.setAttribute("start", value);
    else if (attribute === md.CHECKED) node.textContent = "☑";
    else if (attribute === md.LANG)
      node.closest(".code")?.querySelector("span")?.append(unmask(value));
    else this.#top.address = unmask(value);
  }

  #create(token: md.Token, parent: HTMLElement): HTMLElement {
    const level = md.heading_to_level(token);
    // One rank for all, so that a reply can't upset the outline of the page.
    if (level) return append(parent, "h3", level < 3 ? "large" : undefined);
    if (token === md.CODE_FENCE || token === md.CODE_BLOCK) return this.#codeBlock(parent);
    if (token === md.TABLE_CELL) return append(parent, parent.previousSibling ? "td" : "th");
    if (token === md.TABLE) {
      const frame = append(parent, "div", "table");
      frame.tabIndex = 0;
      return append(frame, "table");
    }
    const node = append(parent, TAGS[token] ?? "span");
    if (token === md.CHECKBOX) node.textContent = "☐";
    return node;
  }

  #codeBlock(parent: HTMLElement): HTMLElement {
    const frame = append(parent, "div", "code");
    const bar = append(frame, "div");
    append(bar, "span");
    const pre = append(frame, "pre");
    pre.tabIndex = 0;
    // Pages on plain HTTP have no clipboard.
    if (navigator.clipboard) {
      const button = append(bar, "button");
      button.textContent = this.#t("copy");
      button.addEventListener("click", async () => {
        await navigator.clipboard.writeText(pre.textContent ?? "");
        button.textContent = this.#t("copied");
        setTimeout(() => button.replaceChildren(this.#t("copy")), 1_500);
      });
    }
    return append(pre, "code");
  }
}

/** Makes a link of `node` if the address is safe, and plain text if not. */
function link(node: HTMLElement, address: string): void {
  const url = URL.canParse(address, document.baseURI) && new URL(address, document.baseURI);
  if (!url || !/^(https?|mailto|tel):$/.test(url.protocol)) {
    node.replaceWith(...node.childNodes);
    return;
  }
  Object.assign(node, { href: url.href, title: url.href, rel: "noopener noreferrer" });
  if (url.origin !== location.origin) node.setAttribute("target", "_blank");
}
