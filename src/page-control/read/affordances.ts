// What a person can do with an element that has no role. Browsers don't tell who listens for
// events, so this goes by the cursor and by the marks that common libraries leave.
import { isOffLimits } from "./off-limits.js";
import { cleanText, cutText } from "./page-text.js";

const CLICK_ATTRIBUTE =
  /^(?:(?:@|x-on:|v-on:|wire:|ng-|phx-)click|(?:data-)?hx-(?:get|post|put|patch|delete)$|data-(?:bs-)?toggle$)/;

const DRAG_CURSOR = /^(?:grab|grabbing|move|all-scroll|(?:col|row)-resize)$/;

/** The classes that jQuery UI gives, and the attributes of kits that are built on ARIA. */
const DRAG_MARKS =
  '[draggable="true"], .ui-draggable-handle, .ui-sortable-handle, .ui-sortable > li, [aria-roledescription="sortable"], [aria-roledescription="draggable"]';

type JQueryEvents = Record<string, (unknown[] & { delegateCount: number }) | undefined>;

interface WindowWithJQuery {
  jQuery?: { _data?(element: Element, key: "events"): JQueryEvents | undefined };
}

function hasJQueryHandler(element: Element): boolean {
  const view = element.ownerDocument.defaultView as WindowWithJQuery | null;
  const handlers = view?.jQuery?._data?.(element, "events")?.click;
  return handlers !== undefined && handlers.length > handlers.delegateCount;
}

/** Vue keeps an element's listeners under a symbol. */
function hasVueHandler(element: Element): boolean {
  const key = Object.getOwnPropertySymbols(element).find(
    ({ description }) => description === "_vei",
  );
  return key !== undefined && Boolean(Reflect.get(element, key)?.onClick);
}

function hasD3Handler(element: Element & { __on?: { type: string }[] }): boolean {
  return "__onclick" in element || (element.__on?.some(({ type }) => type === "click") ?? false);
}

function hasClickHandler(element: Element): boolean {
  // React sets `onclick` on each element that has an `onClick`, and also on the app's container.
  if ((element as HTMLElement).onclick) {
    return !Object.keys(element).some((key) => key.startsWith("__reactContainer"));
  }
  if (hasJQueryHandler(element) || hasVueHandler(element) || hasD3Handler(element)) return true;
  if (!element.hasAttributes()) return false;
  return element.getAttributeNames().some((name) => CLICK_ATTRIBUTE.test(name));
}

/** `cursor` is the element's own, and undefined where it only inherits one. */
export function affordanceOf(
  element: Element,
  cursor: string | undefined,
): "draggable" | "clickable" | "focusable" | undefined {
  if (element.localName === "body" || element.localName === "html") return undefined;
  if ((cursor && DRAG_CURSOR.test(cursor)) || element.matches(DRAG_MARKS)) {
    return "draggable";
  }
  if (cursor === "pointer" || hasClickHandler(element)) return "clickable";
  const tabIndex = element.getAttribute("tabindex");
  if (!tabIndex || Number(tabIndex) < 0) return undefined;
  // A dialog keeps the focus in with an empty stop at each end.
  return element.hasChildNodes() || element.clientHeight > 0 ? "focusable" : undefined;
}

/** The ways in which an element can be scrolled from where it is now, such as `up,down`. */
export function scrollDirectionsOf(element: Element, style: CSSStyleDeclaration): string {
  if (!/auto|scroll/.test(style.overflow)) return "";
  const { scrollTop, scrollLeft } = element;
  const below = element.scrollHeight - element.clientHeight - scrollTop;
  const spareWidth = element.scrollWidth - element.clientWidth;
  // From right to left, `scrollLeft` counts down from zero.
  const left = style.direction === "rtl" ? spareWidth + scrollLeft : scrollLeft;
  const room = {
    ...(style.overflowY !== "hidden" && { up: scrollTop, down: below }),
    ...(style.overflowX !== "hidden" && { left, right: spareWidth - left }),
  };
  const open = Object.entries(room).filter(([, pixels]) => pixels > 1);
  return open.map(([direction]) => direction).join();
}

/** What the markup calls an element that has no name, such as `icon-trash`. */
export function hintOf(element: Element): string {
  const icon = element.querySelector("[class]");
  const classes = [element, icon]
    .flatMap((at) => (at && !isOffLimits(at) ? [...at.classList] : []))
    .join(" ");
  return cutText(cleanText(element.getAttribute("name") || element.id || classes), 60);
}
