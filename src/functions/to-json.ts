import type { Json } from "../base/json.js";

/**
 * A value as JSON carries it, without losing what `JSON.stringify` would turn into `{}` or refuse.
 * Throws for a circular structure.
 */
export function toJson(value: unknown): Json | undefined {
  const text = JSON.stringify(value, (_key, item: unknown) => {
    if (typeof item === "bigint") return String(item);
    if (item instanceof Map || item instanceof Set) return [...item];
    return item instanceof Error ? { ...item, name: item.name, message: item.message } : item;
  });
  return text === undefined ? undefined : JSON.parse(text);
}
