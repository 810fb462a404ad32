import type { Json } from "../base/json.js";
import { shorten } from "../base/text.js";

const FUNCTIONS_SHOWN = 5;
const KEYS_SHOWN = 15;
const LEVELS_SHOWN = 4;
const SHAPE_CHARACTERS = 400;

/**
 * Remembers what the last few functions returned. Most of a script's TypeErrors come from a wrong
 * guess at a result, such as a list that is really `{ orders: [...] }`, and the model sees no
 * result of a script's calls.
 */
export class ResultShapes {
  readonly #latest = new Map<string, Json | undefined>();

  add(functionName: string, result: Json | undefined): void {
    // Deleted first, so that the map's order is that of the latest calls.
    this.#latest.delete(functionName);
    this.#latest.set(functionName, result);
    const [oldest = ""] = this.#latest.keys();
    if (this.#latest.size > FUNCTIONS_SHOWN) this.#latest.delete(oldest);
  }

  /** A line for each function. */
  describe(): string[] {
    return Array.from(this.#latest, ([name, result]) => {
      const shape = shapeOf(result, LEVELS_SHOWN);
      const start = shorten(shape, SHAPE_CHARACTERS);
      return `${name} returned ${start === shape ? shape : `${start}…`}`;
    });
  }
}

/** A value's type in the manner of TypeScript. A list is judged by its first item. */
function shapeOf(value: Json | undefined, levels: number): string {
  if (value === null) return "null";
  if (typeof value !== "object") return typeof value;
  if (Array.isArray(value)) {
    if (value.length === 0) return "[]";
    return `Array<${levels > 0 ? shapeOf(value[0], levels - 1) : "…"}>`;
  }
  const keys = Object.keys(value);
  if (keys.length === 0) return "{}";
  const shown = levels > 0 ? keys.slice(0, KEYS_SHOWN) : [];
  const fields = shown.map((key) => `${key}: ${shapeOf(value[key], levels - 1)}`);
  if (shown.length < keys.length) fields.push("…");
  return `{ ${fields.join(", ")} }`;
}
