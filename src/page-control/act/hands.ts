import type { Step } from "./plan-step.js";

/**
 * How the page took an action. `unclear`: it changed, but nothing ties that to the action. `none`: it
 * stayed as it was.
 */
export type Reaction = "done" | "unclear" | "none";

/** What an action has to work with. */
export interface Hands {
  root: Element;
  signal: AbortSignal;
  /** To be called before events are sent, and again after any wait. From then on the action may have taken effect. */
  begin(): void;
  /** Throws unless the action may also work this element, which its plan didn't name. */
  permit(element: Element): void;
  /** Waits for the page to come to rest. */
  settle(): Promise<Reaction>;
}

/** How an action went, if it didn't throw. */
export interface Effect {
  /** `needless`: the page was already as asked. */
  kind: Reaction | "needless";
  /** A sentence more for the model. */
  remark?: string;
}

export type Perform = (step: Step, hands: Hands) => Promise<Effect>;
