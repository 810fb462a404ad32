import { dropCachedPages, joinCachedPages } from "./cached-pages.js";
import { inBrowser } from "./page-lifecycle.js";

export type Area = "sessionStorage" | "localStorage";

/** JSON in Web Storage. Where that is missing, blocked or full, a value lasts as long as the page. */
export class TabStorage {
  readonly #inMemory = new Map<string, unknown>();

  constructor() {
    joinCachedPages();
  }

  read<Value>(area: Area, key: string): Value | undefined {
    if (this.#inMemory.has(area + key)) return this.#inMemory.get(area + key) as Value;
    try {
      return JSON.parse(window[area].getItem(key) ?? "null") ?? undefined;
    } catch {
      return undefined;
    }
  }

  /** `undefined` removes the key. Returns whether the next page will find the value. */
  write(area: Area, key: string, value: unknown): boolean {
    this.#inMemory.set(area + key, value);
    if (!inBrowser()) return false;
    try {
      const text = value === undefined ? null : JSON.stringify(value);
      if (area === "sessionStorage" && text !== sessionStorage.getItem(key)) dropCachedPages();
      // The tab's own value is removed first, so that a full store isn't left with an older one.
      // A shared one isn't, since another tab could read it in between.
      if (text === null || area === "sessionStorage") window[area].removeItem(key);
      if (text !== null) window[area].setItem(key, text);
    } catch {
      return false;
    }
    this.#inMemory.delete(area + key);
    return true;
  }
}
