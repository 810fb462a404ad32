import type { JsonSchema } from "./catalog.js";

/** What the model asks with `ask_user`, once the server has checked it. */
export interface QuestionBody {
  question: string;
  choices?: string[];
  /** Several of the choices may be picked. */
  multiple?: boolean;
  /** A flat object schema, for a small form. Never present beside `choices`. */
  fields?: JsonSchema;
}

/** How long an answer may be, as JSON. */
export const ANSWER_CHARACTERS = 20_000;

/** How long the arguments may be that a person puts in place of the model's, as JSON. */
export const EDIT_CHARACTERS = 200_000;
