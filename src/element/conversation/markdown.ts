import { Directive, directive } from "lit/directive.js";
import { ReplyView } from "../markdown/reply-view.js";
import type { Translate } from "../strings.js";

class Markdown extends Directive {
  #view: ReplyView | undefined;

  render(text: string, isLive: boolean, t: Translate): HTMLElement {
    this.#view ??= new ReplyView(t);
    this.#view.show(text, isLive, t);
    return this.#view.root;
  }
}

/** Draws a reply's Markdown. `isLive` says that more text may follow. */
export const markdown: (text: string, isLive: boolean, t: Translate) => unknown =
  directive(Markdown);
