import { noChange } from "lit";
import { Directive, directive, type ElementPart } from "lit/directive.js";

/** The usual longest time between the two halves of a double click. */
export const DOUBLE_PRESS_MS = 500;

class DisabledAtFirst extends Directive {
  #key: unknown = this;
  #timer: ReturnType<typeof setTimeout> | undefined;

  render(_key?: unknown): unknown {
    return noChange;
  }

  override update({ element }: ElementPart, [key]: [unknown?]): unknown {
    if (key === this.#key) return noChange;
    this.#key = key;
    element.setAttribute("aria-disabled", "true");
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => element.removeAttribute("aria-disabled"), DOUBLE_PRESS_MS);
    return noChange;
  }
}

/**
 * For a button whose press can't be taken back. It is disabled for a moment after it appears, and
 * again whenever `key` changes, so that it can't take a press that was meant for something else.
 */
export const disabledAtFirst: (key?: unknown) => unknown = directive(DisabledAtFirst);
