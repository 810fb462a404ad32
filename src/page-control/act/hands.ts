import type { Step } from "./plan-step.js";

/** What an action has to work with. */
export interface Hands {
  root: Element;
  signal: AbortSignal;
  /** To be called just before the first event. From then on the action may have taken effect. */
  begin(): void;
  /** Throws unless the action may also work this element, which its plan didn't name. */
  permit(element: Element): void;
  /** Waits for the page to come to rest. Resolves with whether it has reacted in any way. */
  settle(): Promise<boolean>;
}

/** How an action went, if it didn't throw. */
export interface Effect {
  /** `none`: the events were sent, to no effect. `needless`: the page was already as asked. */
  kind: "done" | "none" | "needless";
  /** A sentence more for the model. */
  remark?: string;
}

export type Perform = (step: Step, hands: Hands) => Promise<Effect>;

export function effectIf(hasEffect: boolean): Effect {
  return { kind: hasEffect ? "done" : "none" };
}
