import type { Snapshot } from "../../client/snapshot.js";
import type { Chat } from "../chat.js";

const DRAFT_PREFIX = "form:";

/** Where the chat keeps what is typed into a call's form. */
export function draftId(invocationId: string): string {
  return DRAFT_PREFIX + invocationId;
}

/** A draft stays until its turn is over, since an answered call may have to be asked about again. */
export function dropOldDrafts(chat: Chat, { status, messages, background = [] }: Snapshot): void {
  if (status !== "idle" || messages.length === 0 || background.length > 0) return;
  for (const [id, text] of Object.entries(chat.writing)) {
    if (id.startsWith(DRAFT_PREFIX) && text !== undefined) chat.write(id, undefined);
  }
}
