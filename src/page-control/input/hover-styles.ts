// Only a real pointer makes `:hover` match, and many menus open by that alone. So the page's rules
// are widened to match an attribute as well, which follows the agent's pointer.
import { selfAndAncestors } from "../read/flat-tree.js";
import { isOurs } from "../read/off-limits.js";

export const HOVERED = "data-pagehand-hover";

let marked: Element[] = [];

/** Lasts until the person presses something on the page themselves. */
export function showHoverStyles(element: Element): void {
  const scopes = new Set([...selfAndAncestors(element)].map((at) => at.getRootNode() as Document));
  for (const { styleSheets, adoptedStyleSheets } of scopes) {
    for (const sheet of [...styleSheets, ...adoptedStyleSheets]) widen(readableRules(sheet));
  }
  mark([...selfAndAncestors(element)]);
  addEventListener("pointerdown", endAtOwnPress, true);
}

export function moveHoverStyles(element: Element): void {
  if (marked.length > 0) showHoverStyles(element);
}

function endAtOwnPress({ isTrusted, target }: Event): void {
  if (!isTrusted || isOurs(target as Element)) return;
  removeEventListener("pointerdown", endAtOwnPress, true);
  // Not before the press has ended, since it may be on the very menu that is held open.
  addEventListener("click", () => mark([]), { once: true, capture: true });
}

function mark(elements: Element[]): void {
  for (const element of marked) element.toggleAttribute(HOVERED, elements.includes(element));
  for (const element of elements) element.toggleAttribute(HOVERED, true);
  marked = elements;
}

function readableRules(sheet: CSSStyleSheet): Iterable<CSSRule> {
  try {
    return sheet.cssRules;
  } catch {
    // A style sheet from another origin can't be read.
    return [];
  }
}

function widen(rules: Iterable<CSSRule>): void {
  for (const rule of rules as Iterable<CSSStyleRule>) {
    const selector: string | undefined = rule.selectorText;
    if (selector?.includes(":hover") && !selector.includes(HOVERED))
      rule.selectorText = selector.replace(/(?<!\\):hover\b/g, `:is(:hover, [${HOVERED}])`);
    if (rule.cssRules) widen(rule.cssRules);
  }
}
