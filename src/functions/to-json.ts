import type { Json } from "../base/json.js";

/**
 * A value as JSON carries it, without losing what `JSON.stringify` would turn into `{}` or refuse.
 * Throws for a circular structure. `onFile` says what stands for a `File` or a `Blob`.
 */
export function toJson(value: unknown, onFile?: (file: Blob) => Json): Json | undefined {
  const text = JSON.stringify(value, (_key, item: unknown) =>
    onFile && item instanceof Blob ? onFile(item) : convert(item),
  );
  return text === undefined ? undefined : JSON.parse(text);
}

function convert(item: unknown): unknown {
  if (typeof item === "bigint") return String(item);
  if (typeof item !== "object" || item === null || Array.isArray(item) || isPlain(item))
    return item;

  if (item instanceof Error) return { ...item, name: item.name, message: item.message };
  if (item instanceof RegExp || item instanceof URLSearchParams) return String(item);
  if (item instanceof Response) return { ok: item.ok, status: item.status, body: "[not read]" };
  if (item instanceof Map || item instanceof Set) return [...item];
  const isBoxed = item instanceof Number || item instanceof Boolean || item instanceof String;
  if (isBoxed || Object.keys(item).length > 0) return item;
  // A collection such as `FormData`. An iterator isn't one: it may never end.
  if (Symbol.iterator in item && !("next" in item)) return [...(item as Iterable<unknown>)];
  return `[${item.constructor?.name || "Object"}, left out since it has no JSON form]`;
}

/** True for the objects of another frame too. */
function isPlain(item: object): boolean {
  const prototype = Object.getPrototypeOf(item);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}
