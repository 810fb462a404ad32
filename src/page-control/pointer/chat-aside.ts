// The chat floats over the page, and on a phone it fills the screen.

import { findScopes } from "../act/scopes.js";
import { screenBoxOf } from "../read/screen-box.js";

interface Chat extends Element {
  toggle?(open: boolean): void;
  updateComplete?: Promise<unknown>;
}

/** The chats that are open and floating, each with its panel. */
function openChats(): { chat: Chat; panel: Element }[] {
  const chats = findScopes().flatMap((scope) => [...scope.querySelectorAll<Chat>("rtc-agent")]);
  return chats.flatMap((chat) => {
    const panel = chat.shadowRoot?.querySelector("dialog[open]");
    return panel ? { chat, panel } : [];
  });
}

/** The chats that hide the middle of what is on the screen of an element. */
function chatsOver(element: Element): { chat: Chat; panel: Element }[] {
  const box = screenBoxOf(element);
  if (box.width + box.height === 0) return [];
  const x = (Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2;
  const y = (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2;
  return openChats().filter(({ panel }) => {
    const { left, right, top, bottom } = panel.getBoundingClientRect();
    return x >= left && x <= right && y >= top && y <= bottom;
  });
}

/** A chat that was raised above the page's modal dialog has made the page inert. This gives it back. */
export async function lowerChat(): Promise<void> {
  for (const { chat, panel } of openChats()) {
    if (!panel.matches(":modal")) continue;
    // The chat takes this as being put aside, as with a press beside it.
    panel.dispatchEvent(new Event("cancel"));
    await chat.updateComplete;
  }
}

const faded = new WeakSet<Element>();

/** Fades a panel that hides the element, until the signal aborts. */
export function stepAside(element: Element, signal: AbortSignal): void {
  for (const { panel } of chatsOver(element)) {
    if (faded.has(panel)) continue;
    faded.add(panel);
    const fade = panel.animate({ opacity: 0.08 }, { duration: 120, fill: "forwards" });
    signal.addEventListener("abort", () => {
      fade.cancel();
      faded.delete(panel);
    });
  }
}

/** Closes a panel that hides the element, which the user is to see and use. */
export function closeChatOver(element: Element): void {
  for (const { chat } of chatsOver(element)) chat.toggle?.(false);
}
