import type { UndoInput } from "../../functions/undo-input.js";

/** Describes the inputs of one of the model's calls. A script's call has many. */
export interface KeptCall {
  callId: string;
  conversationId: string;
  at: number;
  size: number;
}

export interface KeptInMemory extends KeptCall {
  /** By their place among the inputs of the call. */
  inputs: Map<number, UndoInput>;
}
