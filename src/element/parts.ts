export type PartName = "conversation" | "asking" | "history";
export type PartState = "loading" | "ready" | "failed";

/** The parts of the chat that are fetched on first use. `LazyParts` does that, and imports them. */
export interface Parts {
  /** Undefined until it is asked for. */
  state(name: PartName): PartState | undefined;
  load(name: PartName): void;
}
