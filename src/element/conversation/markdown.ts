import { Directive, directive } from "lit/directive.js";
import { type Progress, ReplyView } from "../markdown/reply-view.js";
import type { Translate } from "../strings.js";

class Markdown extends Directive {
  #view: ReplyView | undefined;

  render(text: string, progress: Progress, t: Translate): HTMLElement {
    this.#view ??= new ReplyView(t);
    this.#view.show(text, progress, t);
    return this.#view.root;
  }
}

/** Draws a reply's Markdown. */
export const markdown: (text: string, progress: Progress, t: Translate) => unknown =
  directive(Markdown);
