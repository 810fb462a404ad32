const SIGN_OF_ADDRESS = /:\/\/|www\.|\S@/i;

let loading: Promise<void> | undefined;
let isSettled = false;

/**
 * Undefined if `text` can be parsed now. If it may be the first with a bare address, this fetches
 * what finds those. Should that fail, addresses stay text.
 */
export function loadAutolinksFor(text: string): Promise<void> | undefined {
  if (isSettled || !SIGN_OF_ADDRESS.test(text)) return undefined;
  loading ??= import("./autolinks.js").catch(console.error).then(() => {
    isSettled = true;
  });
  return loading;
}
