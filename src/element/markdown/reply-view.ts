import type { Env, Token } from "markdown-it";
import { COPIED_MS, copyText } from "../page/copy-text.js";
import type { Translate } from "../strings.js";
import { waitsForExtensions } from "./extensions.js";
import { parser } from "./parser.js";
import { patchAfter, removeAfter, type Shape } from "./patch.js";
import { plainShapes, shapesOf } from "./shapes.js";
import { parseCut, parseUnfinished } from "./unfinished.js";

/** About this many characters are drawn before the page gets a turn. */
const SLICE = 2_000;
/** A block is parsed in one go. From one that is longer than this, the reply is shown as written. */
const LONGEST_BLOCK = 64_000;
/** After a long unfinished block is drawn, the next drawing waits 1 ms for this many characters. */
const CHARACTERS_PER_MS = 100;

/** A text is `cut` if it ended before the model had finished it, as after a stop. */
export type Progress = "growing" | "cut" | "whole";

/**
 * Draws a text that grows. Blocks that no later text can change are *settled*: they are parsed
 * once, and their nodes are left alone. Only the *tail* after them is parsed again as it grows.
 */
export class ReplyView {
  readonly root = document.createElement("div");
  #t: Translate;
  #text = "";
  #progress: Progress = "whole";
  #tailStart = 0;
  #lastSettledNode: ChildNode | null = null;
  /** What the parser carries from block to block, such as the link definitions so far. */
  #env = newEnv();
  /** True once the reply is being drawn a second time, with all its link definitions known. */
  #isSecondPass = false;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #restUntil = 0;

  constructor(t: Translate) {
    this.#t = t;
    this.root.className = "markdown";
    this.root.addEventListener("click", ({ target }) => {
      if (target instanceof HTMLButtonElement) this.#copy(target);
    });
  }

  show(written: string, progress: Progress, t: Translate): void {
    const text = written.replace(/\r\n?/g, "\n").replaceAll("\0", "\ufffd");
    this.#useTexts(t);
    if (text === this.#text && progress === this.#progress) return;
    if (this.#progress !== "growing" || !text.startsWith(this.#text)) {
      if (!text.startsWith(this.#text)) this.root.replaceChildren();
      this.#startOver(newEnv());
      this.#isSecondPass = false;
    }
    this.#text = text;
    this.#progress = progress;

    const rest = progress === "growing" ? this.#restUntil - performance.now() : 0;
    if (rest > 0) this.#drawIn(rest);
    else this.#draw();
  }

  /** Blocks that are settled aren't drawn again, so a change of language is written into them. */
  #useTexts(t: Translate): void {
    const hasChanged = t("copy") !== this.#t("copy");
    this.#t = t;
    if (!hasChanged) return;
    for (const button of this.root.querySelectorAll("button")) button.textContent = t("copy");
  }

  readonly #redraw = (): void => {
    this.#startOver(newEnv());
    this.#isSecondPass = false;
    this.#drawIn(0);
  };

  #startOver(env: Env): void {
    this.#tailStart = 0;
    this.#lastSettledNode = null;
    this.#env = env;
  }

  #drawIn(ms: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#draw(), ms);
  }

  #draw(): void {
    clearTimeout(this.#timer);
    const unsettled = this.#text.slice(this.#tailStart);
    // A stream pauses, so that no marks flash by. A reply that has ended is never held back.
    if (waitsForExtensions(unsettled, this.#redraw) && this.#progress === "growing") return;

    const { length, isTooLong } = findSettled(unsettled);
    if (length > 0) {
      const source = this.#text.slice(this.#tailStart, this.#tailStart + length);
      const shapes = this.#shapes(source, parser.parse(source, this.#env));
      this.#lastSettledNode = patchAfter(this.root, this.#lastSettledNode, shapes);
      this.#tailStart += length;
    }
    const tail = this.#text.slice(this.#tailStart);
    if (length > 0 && tail.length > SLICE) this.#drawIn(0);
    else this.#drawTail(tail, isTooLong);
  }

  #drawTail(tail: string, isTooLong: boolean): void {
    const shapes = isTooLong ? plainShapes(tail) : this.#shapes(tail, this.#parseTail(tail));
    removeAfter(this.root, patchAfter(this.root, this.#lastSettledNode, shapes));
    if (tail.length > SLICE) this.#restUntil = performance.now() + tail.length / CHARACTERS_PER_MS;

    // A link may be defined after its use, in which case the settled blocks missed it.
    const { references = {} } = this.#env;
    if (this.#progress === "growing") return;
    if (this.#isSecondPass || Object.keys(references).length === 0) return;
    this.#isSecondPass = true;
    this.#startOver({ ...newEnv(), references });
    this.#draw();
  }

  #parseTail(tail: string): Token[] {
    if (this.#progress === "whole") return parser.parse(tail, this.#env);
    if (this.#progress === "cut") return parseCut(tail, this.#env);
    // A definition in the tail may be half written, so it goes into a throwaway layer.
    const references = Object.create(this.#env.references ?? null);
    return parseUnfinished(tail, { ...this.#env, references });
  }

  #shapes(source: string, tokens: Token[]): Shape[] {
    return shapesOf(tokens, this.#t) ?? plainShapes(source);
  }

  async #copy(button: HTMLButtonElement): Promise<void> {
    const code = button.closest(".code")?.querySelector("pre")?.textContent ?? "";
    if (!(await copyText(code, button))) return;
    button.textContent = this.#t("copied");
    setTimeout(() => button.replaceChildren(this.#t("copy")), COPIED_MS);
  }
}

/**
 * The budgets stop a short reply from multiplying itself: by rows that the parser fills up with
 * empty cells, or by many uses of one long link definition.
 */
function newEnv(): Env {
  return { references: {}, tableCellBudget: 5_000, referenceBudget: 1_000_000 };
}

/** How much of the start of `text` is settled. It looks no further than it must to find some. */
function findSettled(text: string): { length: number; isTooLong: boolean } {
  for (let size = SLICE; size <= LONGEST_BLOCK; size *= 2) {
    const length = settledLength(text.slice(0, size));
    if (length > 0 || size >= text.length) return { length, isTooLong: false };
  }
  return { length: 0, isTooLong: true };
}

/**
 * Everything is settled before a top-level block that follows a blank line. That block's first
 * line must be whole, since a `2` may still become the `2.` that continues a list.
 */
function settledLength(text: string): number {
  const wholeLines = text.slice(0, text.lastIndexOf("\n") + 1);
  const lines = wholeLines.split("\n");
  const tokens: Token[] = [];
  parser.block.parse(wholeLines, parser, newEnv(), tokens);
  const firstLines = tokens.flatMap(({ level, map }) => (level === 0 && map ? map[0] : []));
  const line = firstLines.findLast((first) => first > 0 && /^[ \t]*$/.test(lines[first - 1] ?? ""));
  return line ? lines.slice(0, line).join("\n").length + 1 : 0;
}
