// What the cards above the composer know of their forms, which are fetched on first use.
import type { Snapshot } from "../../client/snapshot.js";
import type { SchemaForm } from "../asking/schema-form.js";
import type { Chat } from "../chat.js";
import type { View } from "../chat-part.js";

export type Asking = typeof import("../asking/index.js");

export interface CardState {
  view: View;
  /** Undefined until it has loaded. A card can be answered without it. */
  asking: Asking | undefined;
  /** Why the client refused the last answer. */
  refusal: string | undefined;
}

const DRAFT_PREFIX = "form:";

/** Where the chat keeps what is typed into a call's form. */
export function draftId(invocationId: string): string {
  return DRAFT_PREFIX + invocationId;
}

/** The form of the card in which a button was pressed. */
export function formIn(event: Event): SchemaForm | null | undefined {
  return (event.target as Element).closest(".dock")?.querySelector<SchemaForm>("pagehand-form");
}

/** A draft stays until its turn is over, since an answered call may have to be asked about again. */
export function dropOldDrafts(chat: Chat, { status, messages, background = [] }: Snapshot): void {
  if (status !== "idle" || messages.length === 0 || background.length > 0) return;
  for (const [id, text] of Object.entries(chat.writing)) {
    if (id.startsWith(DRAFT_PREFIX) && text !== undefined) chat.write(id, undefined);
  }
}
