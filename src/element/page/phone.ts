import type { ChatHost } from "../chat.js";

/** The screens on which an open panel covers the whole page. */
export const PHONE = "(max-width: 520px), (max-height: 460px) and (pointer: coarse)";

export function coversPage(host: ChatHost): boolean {
  return host.open && !host.inline && matchMedia(PHONE).matches;
}
