import { isTextField } from "../input/edit-text.js";
import { focusedIn } from "../input/focus.js";
import { isWithin, selfAndAncestors } from "../read/flat-tree.js";
import { agentRuleOf, isOffLimits, isOurs } from "../read/off-limits.js";
import { formDestination, linkDestination, otherSiteOf } from "./consequences.js";
import { closest, describe } from "./elements.js";
import type { Step } from "./plan-step.js";

/**
 * Holds one step to what was planned for it. A plan can't foresee everything: a shortcut's handler
 * may click a button, and a select's handler may submit its form.
 */
export class Guard {
  /** Why something that the step set off was stopped. */
  refusal: Error | undefined;
  readonly #step: Step;
  readonly #root: Element;
  /** The parts under `data-agent="confirm"` that the person has approved for this step. */
  readonly #confirmed: (Element | undefined)[];

  constructor(step: Step, root: Element) {
    this.#step = step;
    this.#root = root;
    this.#confirmed = step.affected.map(confirmedPartOf);
  }

  /** Throws unless the step may work this element too. */
  permit(element: Element): void {
    if (isOffLimits(element) || !isWithin(element, this.#root))
      throw new Error("It would work something that is not open to you.");
    const refusal = this.#unconfirmed(element);
    if (refusal) throw refusal;
  }

  /** Stops the clicks and submits that would need an approval of their own. */
  watch(scopes: EventTarget[], signal: AbortSignal): void {
    // Any submit is trusted, and so may a label's click be. The press before them tells whose they are.
    let personIsIn: "page" | "chat" | undefined;
    const check = (event: Event): void => {
      const isPress = event.type.endsWith("down");
      if (isPress) personIsIn = placeOfPress(event);
      if (isPress || personIsIn === "page") return;
      // What a person presses in the chat explains nothing that happens on the page.
      if (personIsIn === "chat" && isInChat(event)) return;
      const refusal = this.#refuse(event);
      if (!refusal) return;
      this.refusal ??= refusal;
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    for (const scope of scopes) {
      for (const type of ["keydown", "pointerdown", "click", "submit"])
        scope.addEventListener(type, check, { capture: true, signal });
    }
  }

  #refuse(event: Event): Error | undefined {
    const element = event.composedPath()[0] as Element;
    if (!element.localName) return undefined;
    // A screen reader's click comes with no press, and must still reach Stop.
    if (isOurs(element) && event.isTrusted) return undefined;
    if (isOurs(element)) return new Error("It would work the chat, which is not open to you.");
    if (event.type === "submit") {
      const { submitter } = event as SubmitEvent;
      return (
        this.#unconfirmed(submitter ?? element) ??
        this.#unconfirmed(element) ??
        this.#leavesSite(formDestination(element, submitter))
      );
    }
    const link = closest(element, "a[href], area[href]");
    return this.#unconfirmed(element) ?? this.#leavesSite(link && linkDestination(link));
  }

  #unconfirmed(element: Element): Error | undefined {
    const part = confirmedPartOf(element);
    const isApproved = !part || this.#confirmed.some((around) => around && isWithin(part, around));
    if (isApproved) return undefined;
    return new Error(
      `It would also work ${describe(element)}, which was held back as it needs an approval of its own. Act on that directly.`,
    );
  }

  #leavesSite(address: URL | undefined): Error | undefined {
    const site = otherSiteOf(address);
    if (!site || address?.origin === this.#step.destination?.origin) return undefined;
    return new Error("It would lead to another site, which was held back. Leave that to the user.");
  }
}

/** Undefined for a press of the agent's, and for a key that works no control. */
function placeOfPress(event: Event): "page" | "chat" | undefined {
  if (!event.isTrusted || isTypedIntoChat(event)) return undefined;
  return isInChat(event) ? "chat" : "page";
}

function isInChat(event: Event): boolean {
  const element = event.composedPath()[0] as Element;
  return Boolean(element.localName) && isOurs(element);
}

function isTypedIntoChat({ type }: Event): boolean {
  const focused = focusedIn(document);
  return type === "keydown" && focused !== null && isOurs(focused) && isTextField(focused);
}

function confirmedPartOf(element: Element): Element | undefined {
  if (agentRuleOf(element) !== "confirm") return undefined;
  return [...selfAndAncestors(element)].find((at) => at.matches('[data-agent*="confirm" i]'));
}
