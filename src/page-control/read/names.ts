// Accessible names, after https://w3c.github.io/accname/, with two differences that keep secrets:
// no field's value is ever part of a name, and neither is anything that is off limits.
import { childrenOf, isElement, isTag, isText, selfAndAncestors } from "./flat-tree.js";
import { startsHidden } from "./hidden.js";
import { labelsOf, referencedBy } from "./labels.js";
import { isOffLimits, startsOffLimits } from "./off-limits.js";
import { cleanText } from "./page-text.js";
import { asOneReading } from "./per-reading.js";
import { FIELD_ROLES, isEditor, NAMED_BY_CONTENT, roleOf } from "./roles.js";
import { isDrawnAsDots, isSecret, withoutEchoes } from "./secrets.js";

/** A submenu is inside its item, but is no part of the item's name. */
const NESTED_ROLES = new Set(["menu", "group", "listbox", "iframe"]);

const CODE = "script, style";

const CAPTION_TAGS = new Map([
  ["fieldset", "legend"],
  ["table", "caption"],
  ["figure", "figcaption"],
]);

const DEFAULT_CAPTIONS: Record<string, string> = { submit: "Submit", reset: "Reset", button: "" };

function holdsValue(element: Element): boolean {
  return (
    element.matches("input, textarea, select") ||
    FIELD_ROLES.has(roleOf(element)) ||
    isEditor(element)
  );
}

export function isSecretField(element: Element): boolean {
  return holdsValue(element) && isSecret(element);
}

/** Whether an element is a part of what a secret field shows, as in an editor. */
export function isInSecretField(element: Element): boolean {
  const [, ...around] = selfAndAncestors(element);
  return around.some(isSecretField);
}

/** The child that names its parent, such as a fieldset's legend. */
export function captionOf(element: Element): Element | undefined {
  const tag = CAPTION_TAGS.get(element.localName);
  return tag ? (element.querySelector(`:scope > ${tag}`) ?? undefined) : undefined;
}

/** What stands for an element that has no text: an image's `alt`, or a drawing's `<title>`. */
function alternativeOf(element: Element): string {
  if (!("ownerSVGElement" in element)) return element.getAttribute("alt") ?? "";
  const title = element.querySelector(":scope > title");
  return title && !startsOffLimits(title) ? (title.textContent ?? "") : "";
}

function textOfChild(child: Element, withHidden: boolean): string {
  if (startsOffLimits(child) || child.matches(CODE)) return "";
  const style = getComputedStyle(child);
  if (!withHidden && (startsHidden(child, style) || style.visibility !== "visible")) return "";
  if (holdsValue(child) || NESTED_ROLES.has(roleOf(child)) || isTag(child, "br")) return " ";
  const given = child.getAttribute("aria-label")?.trim() || alternativeOf(child);
  if (given) return ` ${given} `;
  const text = contentsOf(child, withHidden);
  return style.display === "inline" || style.display === "contents" ? text : ` ${text} `;
}

function contentsOf(element: Element, withHidden = false): string {
  if (isDrawnAsDots(getComputedStyle(element))) return "";
  let text = "";
  for (const child of childrenOf(element)) {
    if (isElement(child)) text += textOfChild(child, withHidden);
    else if (isText(child)) text += withoutEchoes(child, child.data);
  }
  return text;
}

/** A label may be hidden and still name its control. */
function textOfLabels(labels: Element[]): string {
  const texts = labels.map((label) => {
    if (isOffLimits(label) || isInSecretField(label) || label.matches(CODE)) return "";
    const given = label.getAttribute("aria-label")?.trim() || alternativeOf(label);
    if (given || holdsValue(label)) return given;
    return contentsOf(label, startsHidden(label, getComputedStyle(label)));
  });
  return texts.join(" ");
}

function buttonCaptionOf(element: Element): string {
  if (!isTag(element, "input") || !(element.type in DEFAULT_CAPTIONS)) return "";
  return element.value || (DEFAULT_CAPTIONS[element.type] ?? "");
}

/** In order of precedence. Each is worked out only if those before it are blank. */
function* possibleNames(element: Element, role: string): Generator<string | null> {
  yield textOfLabels(referencedBy(element, "aria-labelledby"));
  yield element.getAttribute("aria-label");
  yield textOfLabels(labelsOf(element));
  yield buttonCaptionOf(element);
  yield alternativeOf(element);
  const caption = captionOf(element);
  if (caption) yield textOfChild(caption, false);
  if (NAMED_BY_CONTENT.has(role) && !isTag(element, "textarea")) yield contentsOf(element);
  yield element.getAttribute("title");
  yield element.getAttribute("placeholder") ?? element.getAttribute("aria-placeholder");
}

/** The name of an element that is known not to be off limits. For walks from the top down. */
export function nameInRole(element: Element, role: string): string {
  for (const possible of possibleNames(element, role)) {
    const name = possible && cleanText(withoutEchoes(element, possible));
    if (name) return name;
  }
  return "";
}

/** An element's accessible name, on one line. It is empty if the element is off limits. */
export function nameOf(element: Element): string {
  return isOffLimits(element) ? "" : asOneReading(() => nameInRole(element, roleOf(element)));
}

/** The text that shows in an element, on one line, without what is secret or off limits. */
export function textOf(element: Element): string {
  if (isOffLimits(element) || holdsValue(element) || isInSecretField(element)) return "";
  return asOneReading(() => cleanText(contentsOf(element)));
}
