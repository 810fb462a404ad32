import { isTag, selfAndAncestors } from "./flat-tree.js";
import { cleanText, cutText, quote } from "./page-text.js";

/** Types whose value has a form of its own. */
const TELLING_TYPES = /^(?:date|time|datetime-local|month|week|color|file)$/;

/** Whether a control is disabled, by itself or by something around it. */
export function isDisabled(element: Element): boolean {
  if (element.matches(":disabled")) return true;
  return [...selfAndAncestors(element)].some((at) => at.getAttribute("aria-disabled") === "true");
}

function checkedState(element: Element): string | null {
  if (!isTag(element, "input") || !/^(?:checkbox|radio)$/.test(element.type)) {
    return element.getAttribute("aria-checked");
  }
  return element.indeterminate ? "mixed" : String(element.checked);
}

function expandedState(element: Element): string | null {
  if (element.localName !== "summary") return element.getAttribute("aria-expanded");
  return String(element.parentElement?.hasAttribute("open"));
}

function* rangeOf(element: Element): Generator<string> {
  for (const end of ["min", "max"]) {
    const limit = element.getAttribute(`aria-value${end}`) ?? element.getAttribute(end);
    if (limit && /^[\d.:TW-]{1,20}$/.test(limit)) yield `${end}=${limit}`;
  }
}

function* inputStates(input: HTMLInputElement | HTMLTextAreaElement): Generator<string> {
  if (TELLING_TYPES.test(input.type)) yield `type=${input.type}`;
  if (input.type === "textarea") yield "multiline";
  if (input.readOnly) yield "readonly";
}

/** Where a link leads, if that is another site. The rest of an address may hold a token. */
function* destinationOf(link: HTMLAnchorElement): Generator<string> {
  if (!link.href || link.protocol === "javascript:" || link.origin === location.origin) return;
  yield `to=${quote(cutText(cleanText(link.host || link.protocol), 80))}`;
}

/** What goes in brackets after an element's name, such as `checked` or `level=2`. */
export function statesOf(element: Element, role: string): string[] {
  const states: string[] = [];
  const is = (name: string) => element.getAttribute(`aria-${name}`) === "true";
  const addTristate = (name: string, state: string | null) => {
    if (state === "true") states.push(name);
    if (state === "mixed") states.push(`${name}=mixed`);
  };

  addTristate("checked", checkedState(element));
  addTristate("pressed", element.getAttribute("aria-pressed"));
  const expanded = expandedState(element);
  if (expanded === "true") states.push("expanded");
  if (expanded === "false") states.push("expanded=false");
  if (is("disabled") || element.matches(":disabled")) states.push("disabled");
  if (is("selected")) states.push("selected");
  if (is("required") || element.hasAttribute("required")) states.push("required");
  states.push(...["invalid", "readonly", "busy", "modal"].filter(is));
  if (!/^(?:false)?$/.test(element.getAttribute("aria-current") ?? "")) states.push("current");

  if (role === "heading") {
    const level = Number(element.getAttribute("aria-level") ?? element.localName.slice(1));
    if (level > 0) states.push(`level=${level}`);
  }
  if (isTag(element, "input") || isTag(element, "textarea")) states.push(...inputStates(element));
  if (isTag(element, "select") && element.multiple) states.push("multiple");
  if (isTag(element, "a")) states.push(...destinationOf(element));
  if (role === "slider" || role === "spinbutton") states.push(...rangeOf(element));
  return states;
}
