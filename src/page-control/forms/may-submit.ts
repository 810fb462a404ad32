import { isOffLimits } from "../read/off-limits.js";
import { attribute, destinationOf, submitButtonOf } from "./form-parts.js";

/** The values of `target` with which a form loads its answer in this tab. */
export const THIS_TAB = ["_self", "_top", "_parent"];

/** Whether the agent submits the form itself, or leaves that to the person. */
export function maySubmit(form: HTMLFormElement): boolean {
  const button = submitButtonOf(form);
  if (button && isOffLimits(button)) return false;
  // A browser opens a new tab only for a person's own click.
  const { target } = destinationOf(form);
  const isFrame = document.querySelector(`iframe[name="${CSS.escape(target)}"]`) !== null;
  return attribute(form, "toolautosubmit") !== null && (THIS_TAB.includes(target) || isFrame);
}
