import { noChange } from "lit";
import { Directive, directive, type PropertyPart } from "lit/directive.js";

class Typed extends Directive {
  #last: string | undefined;

  render(value: string): string {
    return value;
  }

  override update({ element }: PropertyPart, [value]: [string]): unknown {
    const field = element as HTMLInputElement;
    // Setting a date field to the value that it has would restart the part that is being typed.
    if (value !== this.#last && value !== field.value) field.value = value;
    this.#last = value;
    return noChange;
  }
}

/** Binds a field's `.value` to the address, without disturbing what is being typed in it. */
export const typed: (value: string) => unknown = directive(Typed);
