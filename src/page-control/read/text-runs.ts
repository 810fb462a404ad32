import { maskCardNumbers } from "./card-numbers.js";
import { type PageNode, pageNode } from "./page-node.js";
import { cleanText } from "./page-text.js";

/** A longer text goes on in another line, so that a page of a reading can end within it. */
const LINE_LENGTH = 1000;

/** As many whole words as fit in a line, or else a piece of one word. */
const LINE = new RegExp(`\\S.{0,${LINE_LENGTH - 2}}(?=\\s|$)|\\S{1,${LINE_LENGTH}}`, "gu");

/** How many texts of one block are put on one line, and how long each may be. */
const MOST_JOINED = 4;
const SHORT_LENGTH = 60;

export function textNodes(text: string, element: Element): PageNode[] {
  const lines = text.length > LINE_LENGTH ? (text.match(LINE) ?? []) : [text];
  return lines.map((value) => pageNode("text", element, { value }));
}

/** Collects the nodes beneath one node, and joins text that flows together into one of them. */
export class TextRuns {
  readonly #nodes: PageNode[] = [];
  #text = "";
  #holder: Element | undefined;

  /** `parent` is the text's own element, and `block` the nearest that isn't inline. */
  addText(text: string, parent: Element, block: Element): void {
    this.#text += text;
    if (text.trim() === "") return;
    this.#holder = this.#holder && this.#holder !== parent ? block : parent;
  }

  endRun(): void {
    if (this.#holder) {
      const text = cleanText(this.#text);
      if (text) this.#nodes.push(...textNodes(text, this.#holder));
      if (/^\d{4}$/.test(text)) this.#maskCardInParts();
    }
    this.#text = "";
    this.#holder = undefined;
  }

  /** A picture of a card has each group of digits in a box of its own. */
  #maskCardInParts(): void {
    const parts = this.#nodes.slice(-4);
    const [first] = parts;
    if (!first || !parts.every(({ role, value }) => role === "text" && value.length === 4)) return;
    const digits = parts.map(({ value }) => value).join(" ");
    const masked = maskCardNumbers(digits);
    if (masked !== digits) this.#nodes.splice(-4, 4, { ...first, value: masked });
  }

  get length(): number {
    return this.#nodes.length;
  }

  /** Puts a block's few short texts on one line, which also shows that they belong together. */
  joinSince(start: number, block: Element): void {
    const count = this.#nodes.length - start;
    if (count < 2 || count > MOST_JOINED) return;
    const parts = this.#nodes.slice(start);
    const isShortText = ({ role, value }: PageNode) =>
      role === "text" && value.length <= SHORT_LENGTH;
    const joinedAlready = parts.filter(({ value }) => value.includes("|"));
    if (!parts.every(isShortText) || joinedAlready.length > 1) return;
    const value = parts.map((part) => part.value).join(" | ");
    this.#nodes.splice(start, count, pageNode("text", block, { value }));
  }

  addNodes(nodes: PageNode[]): void {
    this.endRun();
    for (const node of nodes) this.#nodes.push(node);
  }

  finish(): PageNode[] {
    this.endRun();
    return this.#nodes;
  }
}
