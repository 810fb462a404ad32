// In Firefox, a page that returns from the back/forward cache may still have `sessionStorage` as
// it was when the page left, and would lose any turn that a later page of the tab has begun.
// Firefox drops a cached page that is sent a message, so such a page is loaded afresh instead.
import { inBrowser } from "./page-lifecycle.js";

/** It stays open while the page is cached, which is how the page can be reached there. */
let channel: BroadcastChannel | undefined;

/** Lets later pages drop this one from the cache. Other browsers don't need that. */
export function joinCachedPages(): void {
  if (channel || !inBrowser() || !navigator.userAgent.includes("Firefox/")) return;
  channel = new BroadcastChannel("pagehand:cached-pages");
  channel.onmessage = () => {};
}

/** Drops the origin's cached pages that have a client, since the tab's storage has changed. */
export function dropCachedPages(): void {
  channel?.postMessage(undefined);
}
