// Virtual lists, and frameworks that key rows by position, keep a row's elements and put other
// data in them. Nothing announces that, so it is told from how the row has changed.
import { childrenOf, isElement, isText, selfAndAncestors } from "./flat-tree.js";

const ROW = "tr, li, article, [role=row], [role=listitem], [role=option], [role=treeitem]";
const KEY_ATTRIBUTES = ["id", "data-id", "data-key", "data-row-key", "data-index", "aria-rowindex"];

/** Their text changes with use, as "Follow" does, and says nothing of whose row it is. */
const CHANGING = "button, [role=button], select, textarea, [contenteditable], style, script";

const MOST_TEXTS = 12;

/** How far above an element a row without a role is looked for. */
const MOST_LEVELS = 5;

export interface RowIdentity {
  key: string;
  texts: string[];
  /** The text of the rows beside it, for a row that may be no record but a counter or a link. */
  neighbours: string | undefined;
}

function textsIn(element: Element, texts: string[] = []): string[] {
  for (const child of childrenOf(element)) {
    if (texts.length === MOST_TEXTS) break;
    if (isElement(child) && !child.matches(CHANGING)) textsIn(child, texts);
    if (isText(child) && child.data.trim()) texts.push(child.data.trim());
  }
  return texts;
}

function hasTwin(element: Element): boolean {
  return [element.previousElementSibling, element.nextElementSibling].some(
    (sibling) =>
      sibling?.localName === element.localName &&
      sibling.classList[0] === element.classList[0] &&
      sibling.childElementCount === element.childElementCount,
  );
}

/** The row, list item or repeated card that an element is in. */
export function rowOf(element: Element): Element | undefined {
  const around = [...selfAndAncestors(element)];
  const isCard = (at: Element) => hasTwin(at) && textsIn(at).length > 0;
  return around.find((at) => at.matches(ROW)) ?? around.slice(1, MOST_LEVELS + 1).find(isCard);
}

function neighboursOf(row: Element): string | undefined {
  if (row.matches(ROW) && !row.closest("nav, header")) return undefined;
  const beside = [row.previousElementSibling, row.nextElementSibling];
  return JSON.stringify(beside.map((sibling) => sibling && textsIn(sibling)));
}

export function identityOf(row: Element): RowIdentity {
  const texts = textsIn(row);
  return {
    key: KEY_ATTRIBUTES.map((attribute) => row.getAttribute(attribute)).join(),
    texts: texts.length > 0 ? texts : [row.textContent?.trim() ?? ""],
    neighbours: neighboursOf(row),
  };
}

const wordsOf = (text: string) => text.replace(/\P{L}/gu, "");

/**
 * A row is still the same when its figures change, or one text such as a status. It is another
 * when its key or its leading text changes, or several texts at once.
 */
export function isSameRow(before: RowIdentity, now: RowIdentity): boolean {
  if (before.key !== now.key) return false;
  const lost = before.texts.filter((text) => text !== "" && !now.texts.includes(text));
  const wordsNow = now.texts.map(wordsOf);
  const keepsWords = lost.every((text) => wordsNow.includes(wordsOf(text)));
  // "Cart (1)" has become "Cart (2)", and nothing around it has moved.
  if (keepsWords && now.neighbours && now.neighbours === before.neighbours) return true;
  const leading = [before.texts[0], before.texts.find(wordsOf)];
  return !lost.some((text) => leading.includes(text)) && (keepsWords || lost.length === 1);
}
