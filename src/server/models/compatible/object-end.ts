/**
 * Follows the braces of a JSON text as it grows. Parsing it after every piece, to see whether it is
 * whole, would take time quadratic in its length.
 */
export class ObjectEnd {
  /** Whether the text ends with the brace that closes its first. */
  isReached = false;
  #depth = 0;
  #isInString = false;
  #isEscaped = false;

  read(piece: string): void {
    for (const character of piece) {
      if (this.#isEscaped) this.#isEscaped = false;
      else if (character === '"') this.#isInString = !this.#isInString;
      else if (this.#isInString) this.#isEscaped = character === "\\";
      else if (character === "{") this.#depth++;
      else if (character === "}") this.#depth--;
    }
    const last = piece.trimEnd().at(-1);
    if (last) this.isReached = last === "}" && this.#depth === 0 && !this.#isInString;
  }
}
