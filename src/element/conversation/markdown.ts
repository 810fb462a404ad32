import { Directive, directive } from "lit/directive.js";
import { type Parser, parser, parser_end, parser_write } from "streaming-markdown";
import type { Translate } from "../strings.js";
import { MarkdownNodes, mask } from "./markdown-nodes.js";

/** How many characters are parsed before the page gets a turn. */
const SLICE = 2_000;

/** Renders a growing text, and parses only what was added. */
class Markdown extends Directive {
  readonly #root = document.createElement("div");
  #parser: Parser | undefined;
  #text = "";
  #isLive = false;
  #written = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  render(text: string, isLive: boolean, t: Translate): HTMLElement {
    if (text === this.#text && isLive === this.#isLive) return this.#root;
    if (!this.#isLive || !text.startsWith(this.#text)) {
      this.#root.className = "markdown";
      this.#root.replaceChildren();
      this.#parser = parser(new MarkdownNodes(this.#root, t, () => this.#parser?.pending ?? ""));
      this.#written = 0;
    }
    this.#text = text;
    this.#isLive = isLive;
    this.#write();
    return this.#root;
  }

  #write(): void {
    clearTimeout(this.#timer);
    const text = this.#text;
    let end = Math.min(text.length, this.#written + SLICE);
    const isLast = end === text.length;
    // What follows an underscore decides its meaning, and half a character has none.
    if ((this.#isLive || !isLast) && /[_\ud800-\udbff]/.test(text.charAt(end - 1))) end--;
    try {
      if (!this.#parser) throw new Error("The parser has failed.");
      parser_write(this.#parser, mask(text, this.#written, end));
      if (isLast && !this.#isLive) parser_end(this.#parser);
    } catch {
      // The parser recurses on some input. The reply is then shown as it was written.
      this.#parser = undefined;
      this.#root.className = "value";
      this.#root.textContent = text;
      return;
    }
    this.#written = Math.max(end, this.#written);
    if (!isLast) this.#timer = setTimeout(() => this.#write());
  }
}

export const markdown: (text: string, isLive: boolean, t: Translate) => unknown =
  directive(Markdown);
