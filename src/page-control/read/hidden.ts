import { childrenOf, isTag, parentOf, selfAndAncestors } from "./flat-tree.js";

const NEVER_DRAWN = new Set(["head", "script", "style", "template", "noscript", "datalist"]);
const SVG_DEFINITIONS = new Set(["defs", "symbol", "clipPath", "mask", "pattern", "title", "desc"]);

/** Whether an element hides itself and all inside it. For walks from the top down. */
export function startsHidden(element: Element, style: CSSStyleDeclaration): boolean {
  const { display } = style;
  // An element that is outside the drawn tree has no style at all.
  if (display === "none" || display === "") return true;
  if (NEVER_DRAWN.has(element.localName) || SVG_DEFINITIONS.has(element.localName)) return true;
  if (element.hasAttributes()) {
    if (element.getAttribute("aria-hidden") === "true" || element.hasAttribute("inert"))
      return true;
    if (element.getAttribute("hidden") === "until-found") return true;
  }
  return display !== "inline" && display !== "contents" && isCollapsed(element, style);
}

/** As a closed accordion is: it has no room, and cuts off what doesn't fit. */
function isCollapsed(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.overflow === "visible" || element.matches("html, body, input")) return false;
  const { width, height } = element.getBoundingClientRect();
  return (
    (height === 0 && style.overflowY !== "visible") ||
    (width === 0 && style.overflowX !== "visible")
  );
}

/** Whether an element is hidden or inert. Being covered or scrolled out of view doesn't count. */
export function isHidden(element: Element): boolean {
  if (!element.isConnected || getComputedStyle(element).visibility !== "visible") return true;
  return [...selfAndAncestors(element)].some((at) => {
    const parent = parentOf(at);
    const isFolded = parent && isTag(parent, "details") && !childrenOf(parent).includes(at);
    return isFolded || startsHidden(at, getComputedStyle(at));
  });
}
