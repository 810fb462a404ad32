// The cart and the orders live in the browser, so each visitor has a shop of their own to change.
// A real shop would call its API instead. In Node, every read gives the initial value.

export function load(key) {
  return JSON.parse(globalThis.window?.localStorage.getItem(`shop:${key}`) ?? "null");
}

/** Saving `null` brings back the initial value. */
export function save(key, value) {
  localStorage.setItem(`shop:${key}`, JSON.stringify(value));
  dispatchEvent(new Event("shop:change"));
}

/** Calls `draw` now, after a change in this tab or another, and on a return by the Back button. */
export function watch(draw) {
  draw();
  addEventListener("shop:change", () => draw());
  addEventListener("storage", ({ key }) => key?.startsWith("shop:") && draw());
  addEventListener("pageshow", ({ persisted }) => persisted && draw());
}
