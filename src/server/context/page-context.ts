import { wellFormed } from "../../base/text.js";
import type { ContextLine, Page } from "../turn/turn.js";

/** A value up to this long is cheaper to repeat than to refer to, and is never cleared. */
const SHORT_CHARACTERS = 100;

const CLEARED = "(an old value, cleared to save space)";

export function describeContext(context: Page["context"]): ContextLine[] {
  const oneLine = (text: string): string => wellFormed(text.replace(/\s+/g, " "));
  return Object.entries(context).map(([key, { description, data = null }]) => ({
    key,
    label: oneLine(description ? `${key} (${description})` : key),
    value: JSON.stringify(data),
  }));
}

/** The context of an old message. Short values stay, since they say what "this order" meant. */
export function withoutLongValues(context: ContextLine[]): ContextLine[] {
  return context.map((line) =>
    line.value.length > SHORT_CHARACTERS ? { ...line, value: CLEARED } : line,
  );
}

/**
 * What a reader of one request knows of the page's context so far. Every message stores the whole
 * context, and this picks what is news. So the first message of any window shows all of it.
 */
export class ShownContext {
  #current = new Map<string, ContextLine>();
  /** The long values shown so far under each key, in order. */
  readonly #versions = new Map<string, string[]>();

  /** The lines that bring the reader up to date with `context`. */
  advanceTo(context: ContextLine[]): { changes: string[]; hasUnchanged: boolean } {
    const before = this.#current;
    this.#current = new Map(context.map((line) => [line.key, line]));
    const changed = context.filter(({ key, label, value }) => {
      const known = before.get(key);
      return known?.label !== label || known.value !== value;
    });
    const removed = [...before.values()].filter(({ key }) => !this.#current.has(key));
    return {
      changes: [
        ...changed.map((line) => `${line.label}: ${this.#show(line)}`),
        ...removed.map(({ label }) => `${label}: (no longer in the page's context)`),
      ],
      hasUnchanged: changed.length < context.length,
    };
  }

  /** A long value that returns is named by its number: silence would leave the wrong one in force. */
  #show({ key, value }: ContextLine): string {
    if (value.length <= SHORT_CHARACTERS) return value;
    const versions = this.#versions.get(key) ?? [];
    const known = versions.indexOf(value);
    if (known === 0) return "(back to the first long value that is shown for it above)";
    if (known > 0) return `(back to its version ${known + 1} above)`;
    this.#versions.set(key, [...versions, value]);
    return versions.length === 0 ? value : `(version ${versions.length + 1}) ${value}`;
  }
}
