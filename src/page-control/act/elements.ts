// Questions about elements that several actions ask.

import { childrenOf, isElement, isTag, selfAndAncestors } from "../read/flat-tree.js";
import { nameOf, textOf } from "../read/names.js";
import { isOffLimits, startsOffLimits } from "../read/off-limits.js";
import { cleanText, cutText, quote } from "../read/page-text.js";
import { refOf } from "../read/refs.js";
import { CONTROL_ROLES, roleOf } from "../read/roles.js";

const NAME_LENGTH = 80;

/** All elements that are drawn in `top`, in order, through shadow roots and frames. None is off limits. */
export function elementsIn(top: Element, found: Element[] = []): Element[] {
  const framed = (top as HTMLIFrameElement).contentDocument?.documentElement;
  for (const child of framed ? [framed] : childrenOf(top)) {
    if (!isElement(child) || startsOffLimits(child)) continue;
    found.push(child);
    elementsIn(child, found);
  }
  return found;
}

/** Like `closest`, through shadow roots, but not out of a frame. */
export function closest(element: Element, selector: string): Element | undefined {
  return [...selfAndAncestors(element)].find(
    (at) => at.ownerDocument === element.ownerDocument && at.matches(selector),
  );
}

export function isControl(element: Element): boolean {
  return CONTROL_ROLES.has(roleOf(element)) || Boolean((element as HTMLElement).onclick);
}

/** The control that a label stands for, or else the element itself. */
export function controlOf(element: Element): Element {
  return (isTag(element, "label") && element.control) || element;
}

/** What a person would call an element. It is empty if the page gives no clue. */
export function plainNameOf(element: Element): string {
  if (element.matches("html, body")) return cleanText(element.ownerDocument.title);
  const name = nameOf(element) || textOf(element) || element.getAttribute("name") || "";
  return cutText(cleanText(name), NAME_LENGTH);
}

/** An element as the model is told of it: `button "Save" [ref=e12]`. */
export function describe(element: Element): string {
  if (element.matches("html, body")) return "the page";
  if (isOffLimits(element)) return "something that is not open to you";
  const name = plainNameOf(element);
  const role = roleOf(controlOf(element));
  return `${role}${name && ` ${quote(name)}`} [ref=${refOf(element)}]`;
}
