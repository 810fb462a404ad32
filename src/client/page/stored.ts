type Area = "sessionStorage" | "localStorage";

/** The `1` is the format. */
const PREFIX = "pagehand:1:";

/** For what a view keeps between pages and can do without. */
export function readStored<Value>(area: Area, key: string): Value | undefined {
  try {
    return JSON.parse(window[area].getItem(PREFIX + key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** `undefined` removes the key. */
export function writeStored(area: Area, key: string, value: unknown): void {
  try {
    window[area].removeItem(PREFIX + key);
    if (value !== undefined) window[area].setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    // Where storage is blocked or full, the state lasts as long as the page.
  }
}
