import { affordanceOf, hintOf, scrollDirectionsOf } from "./affordances.js";
import { condense, controlsIn, joinTexts } from "./condense.js";
import { isDrawing, isIconSized, isPainted, looksOf, SHAPE_TAGS, shapeNode } from "./drawings.js";
import { readNativeField } from "./fields.js";
import { childrenOf, isElement, isTag, isText, parentOf } from "./flat-tree.js";
import { isHidden, startsHidden } from "./hidden.js";
import { captionOf, isInSecretField, nameInRole } from "./names.js";
import { isOffLimits, startsOffLimits } from "./off-limits.js";
import { type PageNode, pageNode } from "./page-node.js";
import { cleanText, quote } from "./page-text.js";
import { asOneReading } from "./per-reading.js";
import { CONTROL_ROLES, FIELD_ROLES, roleOf } from "./roles.js";
import { rowOf } from "./row-identity.js";
import { isDrawnAsDots, isSecret, withoutEchoes } from "./secrets.js";
import { statesOf } from "./states.js";
import { TextRuns } from "./text-runs.js";

/** What an element takes over from those around it. Each changes its own copy, for its children. */
interface Surroundings {
  /** Also lists every option, shape and blank box. */
  isDetailed: boolean;
  /** The element whose inline children each get a line, so that each has a ref. */
  splitsTextOf: Element | undefined;
  /** The open modal dialogs of the document, which the walk adds to. */
  modals: PageNode[];
  /** The nearest element around that isn't inline. */
  block: Element;
  cursor: string;
  /** The text here is already the name of something. */
  omitsText: boolean;
  /** The nearest thing around that can be acted on. */
  inside: "control" | "clickable" | undefined;
}

const NAMING_ATTRIBUTES = "[aria-label], [aria-labelledby]";

function readChildren(
  element: Element,
  style: CSSStyleDeclaration,
  around: Surroundings,
  runs: TextRuns,
): void {
  let showsText: boolean | undefined;
  for (const child of childrenOf(element)) {
    if (isElement(child)) readElement(child, around, runs);
    else if (isText(child) && !around.omitsText) {
      showsText ??=
        style.visibility === "visible" && style.fontSize !== "0px" && !isDrawnAsDots(style);
      if (showsText) runs.addText(withoutEchoes(child, child.data), element, around.block);
    }
  }
}

/** Pages make a field transparent to draw their own, and a row's buttons until it is hovered. */
function isTransparentButInUse(element: Element): boolean {
  if (element.matches("input, select")) return true;
  const row = rowOf(element);
  return row !== undefined && row !== element;
}

function isFadingIn(element: Element): boolean {
  return element.getAnimations().some(({ playState }) => playState === "running");
}

function isCaption(element: Element): boolean {
  if (!/^(?:legend|caption|figcaption)$/.test(element.localName)) return false;
  const parent = element.parentElement;
  return parent !== null && captionOf(parent) === element && !parent.matches(NAMING_ATTRIBUTES);
}

/**
 * A label's text is its control's name, and a label stands in for a box that CSS hides. Returns
 * whether either holds for this one, which then needs no line of its own.
 */
function readLabel(label: HTMLLabelElement, around: Surroundings, runs: TextRuns): boolean {
  const { control } = label;
  if (!control || isOffLimits(control)) return false;
  if (!isHidden(control)) {
    around.omitsText ||= !control.matches(NAMING_ATTRIBUTES);
    return true;
  }
  if (!control.matches("[type=checkbox], [type=radio], [type=file]")) return false;
  const role = roleOf(control);
  const [name, states] = [nameInRole(control, role), statesOf(control, role)];
  runs.addNodes([pageNode(role, label, { name, states, isControl: true })]);
  around.omitsText = true;
  return true;
}

function readElement(element: Element, outer: Surroundings, runs: TextRuns): void {
  if (startsOffLimits(element)) return;
  const style = getComputedStyle(element);
  if (startsHidden(element, style)) return;

  if (style.opacity !== "0" || isFadingIn(element)) readShown(element, style, outer, runs);
  else if (isTransparentButInUse(element)) {
    const unseen = new TextRuns();
    readShown(element, style, outer, unseen);
    runs.addNodes(controlsIn(unseen.finish()));
  }
}

function readShown(
  element: Element,
  style: CSSStyleDeclaration,
  outer: Surroundings,
  runs: TextRuns,
): void {
  const around = { ...outer, cursor: style.cursor };
  const isVisible = style.visibility === "visible";
  const isLabel = isVisible && isTag(element, "label") && readLabel(element, around, runs);
  if (isCaption(element)) around.omitsText = true;

  const ownCursor = around.cursor === outer.cursor ? undefined : around.cursor;
  const node = isVisible && !isLabel && nodeOf(element, style, ownCursor, around);
  if (node) {
    around.block = element;
    if (node.isControl) around.omitsText = false;
    readInside(node, style, around);
    runs.addNodes(finish(node, style, around));
    return;
  }

  const { display } = style;
  const flows = display.startsWith("inline") || display === "contents";
  const isSplit = outer.splitsTextOf !== undefined && parentOf(element) === outer.splitsTextOf;
  const endsRun = !flows || isSplit || isTag(element, "br");
  if (!flows) around.block = element;
  if (endsRun) runs.endRun();
  const start = runs.length;
  readChildren(element, style, around, runs);
  if (endsRun) runs.endRun();
  else if (display.startsWith("inline-")) runs.addText(" ", element, around.block);
  const isPart = !flows && element.localName !== "body";
  if (isPart && !around.isDetailed && !around.inside) runs.joinSince(start, element);
}

/** An icon in a clickable row may do something else than the row, and a blank box may take a drop. */
function isWordlessTarget(
  element: Element,
  style: CSSStyleDeclaration,
  around: Surroundings,
): boolean {
  if (around.inside === "control" || !(around.isDetailed || around.inside)) return false;
  if (element.matches("img, svg")) return around.inside === "clickable";
  return (
    element.childElementCount === 0 && !element.textContent?.trim() && isPainted(element, style)
  );
}

/** The node for an element, still without its contents. A plain wrapper has none. */
function nodeOf(
  element: Element,
  style: CSSStyleDeclaration,
  ownCursor: string | undefined,
  around: Surroundings,
): PageNode | undefined {
  const role = roleOf(element);
  const hasControlRole = CONTROL_ROLES.has(role);
  const affordance = affordanceOf(element, ownCursor);
  if (SHAPE_TAGS.has(element.localName) && !hasControlRole && around.inside !== "control") {
    const isListed = affordance || (around.isDetailed && !around.inside);
    return isListed ? shapeNode(element, style, nameInRole(element, role)) : undefined;
  }

  const extras: string[] = [];
  const isImplied = hasControlRole || around.inside === "control";
  if (affordance === "draggable" || (affordance && !isImplied)) extras.push(affordance);
  const directions = element.matches("html, body") ? "" : scrollDirectionsOf(element, style);
  if (directions) extras.push(`scroll=${directions}`);
  const isControl = hasControlRole || extras.length > 0 || isWordlessTarget(element, style, around);
  if (role === "generic" && !isControl && !element.hasAttribute("aria-label")) return undefined;

  if (hasControlRole && role !== "listbox" && role !== "treeitem") around.inside = "control";
  else if (affordance === "clickable" && !isDrawing(element)) around.inside ??= "clickable";
  // An icon's strokes are of no interest, even in detail.
  if (around.isDetailed && element.localName === "svg" && isIconSized(element))
    around.isDetailed = false;
  // Most cells and rows have no attribute, and so nothing that could name them.
  const isPlain = !element.hasAttributes() && /^(?:td|th|tr|li)$/.test(element.localName);
  return pageNode(role, element, {
    name: isPlain ? "" : nameInRole(element, role),
    states: isPlain ? extras : [...statesOf(element, role), ...extras],
    isControl,
  });
}

function readFrame(node: PageNode, around: Surroundings): void {
  const page = (node.element as HTMLIFrameElement).contentDocument?.documentElement;
  if (page) node.children = readDocumentPart(page, { ...around, inside: undefined });
  else node.states.push("unreadable: from another origin");
}

function readInside(node: PageNode, style: CSSStyleDeclaration, around: Surroundings): void {
  const { element, role } = node;
  if (readNativeField(node, around.isDetailed)) return;
  if (role === "iframe") {
    readFrame(node, around);
    return;
  }
  if (FIELD_ROLES.has(role) && isSecret(element)) {
    node.states.push("secret");
    return;
  }
  const runs = new TextRuns();
  readChildren(element, style, around, runs);
  node.children = runs.finish();
  const value = element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow");
  if (value) node.value = cleanText(value);
  else if (FIELD_ROLES.has(role) && node.children.length === 1 && joinTexts(node.children)) {
    node.value = joinTexts(node.children.splice(0));
  }
}

function finish(node: PageNode, style: CSSStyleDeclaration, around: Surroundings): PageNode[] {
  const { element, role } = node;
  if (isTag(element, "dialog") && element.matches(":modal")) {
    if (!node.states.includes("modal")) node.states.push("modal");
    around.modals.push(node);
  }
  if (!node.name && !around.inside && isDrawing(element)) node.states.push("drawing");

  const nodes = condense(node);
  const isWordless = node.isControl && !node.name && node.children.length === 0;
  const hint = isWordless && role !== "graphics-symbol" ? hintOf(element) : "";
  if (hint) node.states.push(`hint=${quote(hint)}`);
  if (role === "generic" && node.isControl && (around.isDetailed || (isWordless && !hint))) {
    node.states.push(...looksOf(element, style));
  }
  return nodes;
}

/** A modal dialog makes the rest of its document inert, so then it is all that is read. */
function readDocumentPart(top: Element, outer: Surroundings): PageNode[] {
  const around: Surroundings = { ...outer, modals: [], block: top };
  const runs = new TextRuns();
  readElement(top, around, runs);
  const focused = around.modals.find(({ element }) => element.matches(":focus-within"));
  const modal = focused ?? around.modals.at(-1);
  return modal ? [modal] : runs.finish();
}

/** What shows in an element, the element included. */
export function readTree(top: Element, isDetailed: boolean): PageNode[] {
  if (isOffLimits(top) || isHidden(top) || isInSecretField(top)) return [];
  return asOneReading(() =>
    readDocumentPart(top, {
      isDetailed,
      splitsTextOf: isDetailed ? top : undefined,
      modals: [],
      block: top,
      cursor: "auto",
      omitsText: false,
      inside: undefined,
    }),
  );
}
