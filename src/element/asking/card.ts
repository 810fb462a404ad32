import type { View } from "../chat-part.js";
import type { SchemaForm } from "./schema-form.js";

export interface CardState {
  view: View;
  /** Why the client refused the last answer. */
  refusal: string | undefined;
}

/** The form of the card in which a button was pressed. */
export function formIn(event: Event): SchemaForm | null | undefined {
  return (event.target as Element).closest(".dock")?.querySelector<SchemaForm>("pagehand-form");
}
