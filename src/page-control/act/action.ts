import type { PageActionName } from "../../functions/page-actions.js";

/** One action, as the model writes it. */
export interface Action {
  action: PageActionName;
  ref?: string;
  value?: string | number | string[];
  to?: string;
}

export interface ActArguments {
  actions: Action[];
}

/** Where the agent may act, and whether it asks first. */
export interface ActSettings {
  root: Element;
  approval: boolean;
}

export function valuesOf({ value }: Action): string[] {
  return value === undefined ? [] : [value].flat().map(String);
}

export function textValueOf(action: Action): string {
  return valuesOf(action).join(", ");
}
