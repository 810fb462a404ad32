import { toError } from "../../base/to-error.js";
import type { Review } from "../../functions/run-call.js";
import type { ActArguments, ActSettings } from "./action.js";
import { checkStep } from "./perform-step.js";
import { planStep, type Step } from "./plan-step.js";
import { checkUncovered } from "./reach.js";
import { questionAbout } from "./wording.js";

/** By a call's arguments: its steps at the last review, which is the one that an approval is for. */
const reviewed = new WeakMap<ActArguments, Step[]>();

export function reviewedSteps(params: ActArguments): Step[] {
  return reviewed.get(params) ?? [];
}

/** Says whether to ask about a call, and what. It throws, so that nobody is asked, if it can't run. */
export function reviewActions(params: ActArguments, settings: ActSettings): Partial<Review> {
  const steps: Step[] = [];
  for (const action of params.actions) {
    try {
      const step = planStep(action, settings, steps.at(-1));
      // A later action's element may yet be shown or enabled by an earlier one.
      if (steps.length === 0) checkFirst(step);
      steps.push(step);
    } catch (error) {
      const which = params.actions.length > 1 ? `Action ${steps.length + 1}: ` : "";
      throw new Error(`Nothing was done. ${which}${toError(error).message}`);
    }
  }
  reviewed.set(params, steps);
  const actions = steps.map(({ view }) => view);
  return {
    required: steps.some(({ asks }) => asks !== "never"),
    question: questionAbout(actions),
    onPage: { actions, alwaysAsks: steps.some(({ asks }) => asks === "always") },
  };
}

function checkFirst(step: Step): void {
  checkStep(step);
  if (!/^(?:scroll|press)$/.test(step.action.action)) checkUncovered(step.element);
}
