import { childController } from "../../base/waiting.js";
import type { PageActionName } from "../../functions/page-actions.js";
import { performCheck } from "./actions/check.js";
import { performClick } from "./actions/click.js";
import { performDrag } from "./actions/drag.js";
import { performFill } from "./actions/fill.js";
import { performHover } from "./actions/hover.js";
import { performPress } from "./actions/press.js";
import { performScroll } from "./actions/scroll.js";
import { performSelect } from "./actions/select.js";
import { Activity } from "./activity.js";
import { Guard } from "./guard.js";
import type { Effect, Perform } from "./hands.js";
import type { Step } from "./plan-step.js";
import { checkUsable } from "./reach.js";
import { findScopes, windowsOf } from "./scopes.js";
import { SideEffects } from "./side-effects.js";

const PERFORMERS: Record<PageActionName, Perform> = {
  click: performClick,
  fill: performFill,
  select: performSelect,
  check: performCheck,
  uncheck: performCheck,
  press: performPress,
  hover: performHover,
  scroll: performScroll,
  drag: performDrag,
};

const UNCLEAR =
  "The page was active afterwards, but perhaps by itself. Check what changed before you go on or repeat it.";

export interface StepSite {
  root: Element;
  signal: AbortSignal;
  /** Called before the step sends events. */
  onBegin(effects: SideEffects): void;
  onDialogClosed(): void;
}

/** A disabled thing can still be scrolled, and may explain itself when hovered. */
export function checkStep({ action, element }: Step): void {
  checkUsable(element, { mayBeDisabled: action.action === "scroll" || action.action === "hover" });
}

/** Does one action, and waits for the page's reaction. Throws an error for the model if it fails. */
export async function performStep(step: Step, site: StepSite): Promise<Effect> {
  checkStep(step);
  const watching = childController(site.signal);
  const { signal } = watching;
  const scopes = findScopes();
  const address = location.href;
  const guard = new Guard(step, site.root);
  guard.watch([...windowsOf(scopes), ...scopes], signal);
  const effects = new SideEffects(scopes, signal, site.onDialogClosed);
  const activity = new Activity(scopes, signal);
  try {
    const effect = await PERFORMERS[step.action.action](step, {
      root: site.root,
      signal,
      begin() {
        signal.throwIfAborted();
        site.onBegin(effects);
        activity.begin();
      },
      permit: (element) => guard.permit(element),
      async settle() {
        await activity.settle();
        if (guard.refusal) throw guard.refusal;
        return effects.notes.length > 0 || location.href !== address ? "done" : activity.reaction;
      },
    });
    const waiting = activity.isStillLoading && "The page is still waiting for its server.";
    const doubt = effect.kind === "unclear" && UNCLEAR;
    return { ...effect, remark: [effect.remark, doubt, waiting].filter(Boolean).join(" ") };
  } finally {
    watching.abort();
    watching.release();
  }
}
