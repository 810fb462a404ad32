import { type PageNode, pageNode } from "./page-node.js";
import { cleanText } from "./page-text.js";

/** A longer text goes on in another line, so that a page of a reading can end within it. */
const LINE = /\S.{0,998}(?=\s|$)|\S{1,1000}/gu;

export function textNodes(text: string, element: Element): PageNode[] {
  const lines = text.length > 1000 ? (text.match(LINE) ?? []) : [text];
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
    }
    this.#text = "";
    this.#holder = undefined;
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
