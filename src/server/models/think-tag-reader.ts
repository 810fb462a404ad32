const OPEN = "<think>";
const CLOSE = "</think>";

/**
 * Separates the reasoning from the answer in a streamed text that starts with `<think>…</think>`.
 * Open models write that, and not every server takes it out. Later in a text, the tags are just text.
 */
export class ThinkTagReader {
  reasoning = "";
  #state: "start" | "thinking" | "after-thinking" | "answer" = "start";
  /** What may be the start of a tag, until the next piece shows whether it is. */
  #held = "";
  /** The space before the text's first character. Kept apart, so that it isn't read with each piece. */
  #leadingSpace = "";
  readonly #onReasoning: ((delta: string) => void) | undefined;

  constructor(onReasoning?: (delta: string) => void) {
    this.#onReasoning = onReasoning;
  }

  /** Takes the next piece of the text, and returns what of it belongs to the answer. */
  read(piece: string): string {
    const text = this.#held + piece;
    this.#held = "";
    switch (this.#state) {
      case "start":
        return this.#readStart(text);
      case "thinking":
        return this.#readThoughts(text);
      case "after-thinking": {
        const answer = text.trimStart();
        if (answer) this.#state = "answer";
        return answer;
      }
      case "answer":
        return text;
    }
  }

  /** Returns the rest of the answer, once the text has ended. */
  end(): string {
    if (this.#state === "start") return this.#leadingSpace + this.#held;
    this.#addReasoning(this.#held);
    return "";
  }

  #addReasoning(delta: string): void {
    this.reasoning += delta;
    if (delta) this.#onReasoning?.(delta);
  }

  #readStart(text: string): string {
    const start = text.trimStart();
    if (start.startsWith(OPEN)) {
      this.#state = "thinking";
      return this.read(start.slice(OPEN.length));
    }
    if (OPEN.startsWith(start)) {
      this.#leadingSpace += text.slice(0, text.length - start.length);
      this.#held = start;
      return "";
    }
    this.#state = "answer";
    return this.#leadingSpace + text;
  }

  #readThoughts(text: string): string {
    const end = text.indexOf(CLOSE);
    if (end < 0) {
      this.#addReasoning(text.slice(0, -CLOSE.length));
      this.#held = text.slice(-CLOSE.length);
      return "";
    }
    this.#addReasoning(text.slice(0, end));
    this.#state = "after-thinking";
    return this.read(text.slice(end + CLOSE.length));
  }
}
