import type { PageActionView } from "../../functions/page-actions.js";
import { isEditable } from "../input/edit-text.js";
import { focusedIn } from "../input/focus.js";
import { isCharacter, parseKeystroke } from "../input/key-names.js";
import { childrenOf, isElement, isTag, isText, isWithin } from "../read/flat-tree.js";
import { textOf } from "../read/names.js";
import { agentRuleOf, isOffLimits } from "../read/off-limits.js";
import { cleanText, cutText } from "../read/page-text.js";
import { resolveRef } from "../read/refs.js";
import { FIELD_ROLES, roleOf } from "../read/roles.js";
import { rowOf } from "../read/row-identity.js";
import { isSecret } from "../read/secrets.js";
import { type Action, type ActSettings, textValueOf, valuesOf } from "./action.js";
import { type Consequences, ofClick, ofEnter, otherSiteOf } from "./consequences.js";
import { controlOf, describe, elementsIn, isControl, plainNameOf } from "./elements.js";
import { nativeOptionsFor } from "./match-option.js";

/** An action with its elements, as the page is at one moment. */
export interface Step {
  action: Action;
  element: Element;
  /** For a drag. */
  to?: Element;
  /** All that it would work, the element included. */
  affected: Element[];
  /** Where a link or a form leads, if that isn't this very page. */
  destination?: URL;
  /** `once`: an answer for the whole turn may cover it. */
  asks: "never" | "once" | "always";
  view: PageActionView;
}

const SECRET = "••••••";

/** Finds what an action would touch, and whether a person must be asked. It changes nothing. */
export function planStep(action: Action, settings: ActSettings, previous?: Step): Step {
  const element = targetOf(action, settings, previous);
  const to =
    action.action === "drag" && action.to ? resolveRef(action.to, settings.root) : undefined;
  const { controls, form, destination } = consequencesOf(action, element);
  const worked = [element, controlOf(element), ...controls, ...(to ? [to] : [])];
  const affected = form ? [...worked, form] : worked;
  if (affected.some(isOffLimits) || !worked.every((at) => isWithin(at, settings.root)))
    throw new Error(`${describe(element)} would work something that is not open to you.`);

  const leadsTo = otherSiteOf(destination);
  const isConfirmed = affected.some((at) => agentRuleOf(at) === "confirm");
  if (leadsTo && !settings.approval && !isConfirmed) {
    throw new Error(
      `${describe(element)} leads to another site, where only the user may go. Show it to them with pointAt.`,
    );
  }
  const isAllowed = !settings.approval || worked.every((at) => agentRuleOf(at) === "allow");
  const usually = isAllowed ? "never" : "once";

  const name = plainNameOf(element);
  const triggered = controls.filter((control) => !isTag(control, "option")).map(plainNameOf);
  const view = {
    action: action.action,
    name,
    row: rowNameOf(element, name),
    value: shownValue(action, controlOf(element)),
    to: to && plainNameOf(to),
    triggers: triggered.find((other) => other !== name),
    leadsTo,
  };
  const asks = isConfirmed || leadsTo ? "always" : usually;
  // This page's own address may change while a call runs, as when a filter writes itself into it.
  const isHere = destination?.href.split("#")[0] === location.href.split("#")[0];
  return {
    action,
    element,
    to,
    affected,
    destination: isHere ? undefined : destination,
    asks,
    view,
  };
}

/** Whether a step is still what a person was shown. A row that has become another voids its refs. */
export function isSameStep(shown: Step, now: Step): boolean {
  const facts = ({ view, asks, destination }: Step): string =>
    JSON.stringify([{ ...view, row: undefined }, asks, destination]);
  // A select's options may have come with an earlier action. They were shown by their text.
  const hasSameElements = now.affected.every(
    (element) => shown.affected.includes(element) || isTag(element, "option"),
  );
  return hasSameElements && facts(shown) === facts(now);
}

function targetOf(action: Action, { root }: ActSettings, previous: Step | undefined): Element {
  const needsValue = /^(?:fill|select|press)$/.test(action.action);
  if (needsValue && action.value === undefined) throw new Error(`${action.action} needs a value.`);
  if (action.ref) {
    const element = resolveRef(action.ref, root);
    return /^(?:scroll|drag|hover)$/.test(action.action) ? element : unwrap(action, element);
  }
  if (action.action === "scroll") return root;
  if (action.action !== "press") throw new Error(`${action.action} needs a ref from readPage.`);
  if (previous) return previous.element;
  const focused = deepestFocus(document);
  if (focused && isWithin(focused, root) && !isOffLimits(focused)) return focused;
  return root === document.documentElement ? document.body : root;
}

function deepestFocus(page: Document): Element | null {
  const focused = focusedIn(page);
  const framed = (focused as HTMLIFrameElement | null)?.contentDocument;
  return framed ? deepestFocus(framed) : focused;
}

/** A wrapper stands for the one control in it, where that is all that it holds. */
function unwrap({ action }: Action, element: Element): Element {
  const isComposite = roleOf(element) === "combobox" && !element.matches("input, select");
  const wantsField = action === "fill" && isComposite && !isEditable(element);
  if (!wantsField && (isControl(controlOf(element)) || isEditable(element))) return element;
  const [only, ...others] = elementsIn(element).filter(isControl);
  if (!only || others.length > 0) return element;
  const isAllOfIt = textOf(only) === textOf(element);
  return isAllOfIt || /^(?:fill|check|uncheck)$/.test(action) ? only : element;
}

function consequencesOf(action: Action, element: Element): Consequences {
  const control = controlOf(element);
  switch (action.action) {
    case "click":
    case "check":
    case "uncheck":
      return ofClick(element);
    case "press": {
      const { key } = parseKeystroke(textValueOf(action));
      if (key === "Enter") return ofEnter(control);
      return key === " " && control.localName !== "a" ? ofClick(control) : { controls: [] };
    }
    case "fill":
    case "select":
      return {
        controls: isTag(control, "select") ? nativeOptionsFor(control, valuesOf(action)) : [],
      };
    default:
      return { controls: [] };
  }
}

function shownValue(action: Action, control: Element): string | undefined {
  if (action.value === undefined) return undefined;
  const value = textValueOf(action);
  const isTyped = action.action !== "press" || isCharacter(value);
  if (value && isTyped && isSecret(control)) return SECRET;
  if (action.action === "press") return value === " " ? "Space" : value;
  return value;
}

/** How the row begins that tells this "Delete" from all the others. */
function rowNameOf(element: Element, name: string): string | undefined {
  const row = rowOf(element);
  const isInTable = row?.matches("tr, [role=row]");
  if (!row || row === element || (FIELD_ROLES.has(roleOf(element)) && !isInTable)) return undefined;
  let start = "";
  for (const part of childrenOf(row)) {
    if (isElement(part)) start += isWithin(element, part) ? "" : ` ${textOf(part)}`;
    else if (isText(part)) start += ` ${part.data}`;
    if (/\p{L}/u.test(start)) break;
  }
  const text = cutText(cleanText(start), 60);
  return text && text !== name ? text : undefined;
}
