import type { PageActionName, PageActionView } from "../../functions/page-actions.js";
import { cleanText, cutText, quote } from "../read/page-text.js";
import { describe } from "./elements.js";
import type { Step } from "./plan-step.js";

/** Each takes the element, and the value or the place. */
const PHRASES: Record<PageActionName, (element: string, other: string) => string> = {
  click: (element) => `click ${element}`,
  fill: (element, value) => `type ${value} into ${element}`,
  select: (element, value) => `choose ${value} in ${element}`,
  check: (element) => `check ${element}`,
  uncheck: (element) => `uncheck ${element}`,
  press: (element, key) => `press ${key} in ${element}`,
  hover: (element) => `hover over ${element}`,
  scroll: (element) => `scroll ${element}`,
  drag: (element, place) => `drag ${element} to ${place}`,
};

/** A double click works a button twice, so it must not pass for a plain one. */
function phraseOf({ action, value }: PageActionView, element: string, other: string): string {
  const phrase = PHRASES[action](element, other);
  const isSpecialClick = action === "click" && (value === "double" || value === "right");
  return isSpecialClick ? `${value}-${phrase}` : phrase;
}

/** In English, for a UI that shows only `question`. The chat words its own from `onPage`. */
export function questionAbout(actions: PageActionView[]): string {
  const phrases = actions.map((view) => {
    const { name, value, to, row, triggers, leadsTo } = view;
    const remarks = [
      row && `in “${row}”`,
      triggers && `also activates “${triggers}”`,
      leadsTo && `leads to ${leadsTo}`,
    ].filter(Boolean);
    const phrase = phraseOf(view, `“${name || "unnamed element"}”`, `“${to ?? value ?? ""}”`);
    return remarks.length > 0 ? `${phrase} (${remarks.join(", ")})` : phrase;
  });
  const question = phrases.join(", then ");
  return `${question.charAt(0).toUpperCase()}${question.slice(1)}?`;
}

/** A step as the model is told of it. It has the view's value, in which a secret is masked. */
export function describeStep({ element, to, view }: Step): string {
  const other = to ? describe(to) : quote(cutText(cleanText(view.value ?? ""), 80));
  return phraseOf(view, describe(element), other);
}
