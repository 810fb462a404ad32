import { isWithin } from "./flat-tree.js";
import { isOffLimits } from "./off-limits.js";
import { cutText, quote } from "./page-text.js";
import { nextRefNumber } from "./ref-numbers.js";
import { identityOf, isSameRow, type RowIdentity, rowOf } from "./row-identity.js";

/** An element as it was when the model last saw it. */
interface Sighting {
  ref: string;
  row: { element: Element; identity: RowIdentity } | undefined;
  path: string;
  text: string;
}

const sightings = new WeakMap<Element, Sighting>();
const elements = new Map<string, WeakRef<Element>>();
const collected = new FinalizationRegistry<string>((ref) => elements.delete(ref));

/** Only for comparing. It may hold what the model must not read. */
function rawTextOf(element: Element): string {
  return element.getAttribute("aria-label") ?? element.textContent?.slice(0, 100) ?? "";
}

/** Whether the page has put an element to another use: in another row's data, or on a new route. */
function isReused(element: Element, { row, path, text }: Sighting): boolean {
  if (path !== location.pathname && text !== rawTextOf(element)) return true;
  if (!row || !isWithin(element, row.element)) return false;
  return !isSameRow(row.identity, identityOf(row.element));
}

/** The ref to show the model for an element. It is the same for as long as the element is. */
export function refOf(element: Element): string {
  const known = sightings.get(element);
  let ref = known?.ref;
  if (known && isReused(element, known)) elements.delete(known.ref);
  if (!ref || !elements.has(ref)) {
    ref = `e${nextRefNumber()}`;
    elements.set(ref, new WeakRef(element));
    collected.register(element, ref);
  }
  const row = rowOf(element);
  sightings.set(element, {
    ref,
    row: row && { element: row, identity: identityOf(row) },
    path: location.pathname,
    text: rawTextOf(element),
  });
  return ref;
}

/** The element that a ref was given to. Throws an error for the model if it can't be used. */
export function resolveRef(ref: string, root: Element = document.documentElement): Element {
  if (!/^e\d{1,15}$/.test(ref)) {
    throw new Error(
      `${quote(cutText(ref, 40))} is not a ref. Use one from readPage, such as "e12".`,
    );
  }
  const stale = (why: string) => new Error(`The ref ${ref} is stale: ${why}. Read the page again.`);
  const element = elements.get(ref)?.deref();
  const sighting = element && sightings.get(element);
  // The elements of a frame's former document are still connected to it, but not to this page.
  if (!element || !sighting || !isWithin(element, root) || !element.isConnected) {
    throw stale("its element is not on this page");
  }
  if (isOffLimits(element)) throw stale("its element is no longer open to you");
  if (isReused(element, sighting)) throw stale("its element now shows something else");
  return element;
}
