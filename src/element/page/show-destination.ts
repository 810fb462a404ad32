import type { Chat } from "../chat.js";
import { coversPage } from "./phone.js";

/** For how long after a press a change of address is put down to that press. */
const WATCH_MS = 3_000;
const LOOK_MS = 50;

/** Closes a panel that covers the page, when a press in the conversation leads somewhere else. */
export function showDestination(event: MouseEvent, chat: Chat): void {
  const { host } = chat;
  if (!coversPage(host)) return;
  const close = (): void => {
    host.open = false;
    // At once, since the page may be about to unload.
    chat.save();
  };

  const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
  const isInAppCard = !host.renderRoot.contains(event.target as Node);
  if (link && leadsThisTabAway(link)) close();
  else if (isInAppCard) onNavigation(close);
}

function leadsThisTabAway(link: HTMLAnchorElement): boolean {
  const isPlaceholder = link.getAttribute("href") === "#";
  const opensElsewhere = link.target === "_blank" || link.hasAttribute("download");
  return link.protocol.startsWith("http") && !isPlaceholder && !opensElsewhere;
}

/** A tile may navigate from a script, and a router's `pushState` fires no event. */
function onNavigation(listener: () => void): void {
  const address = location.href;
  const signal = AbortSignal.timeout(WATCH_MS);
  const timer = setInterval(() => {
    if (location.href === address) return;
    clearInterval(timer);
    listener();
  }, LOOK_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  // Safari on iOS fires only the second of these.
  addEventListener("beforeunload", listener, { signal });
  addEventListener("pagehide", listener, { signal });
}
