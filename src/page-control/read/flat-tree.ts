// The tree as it is drawn: through open shadow roots, slots and same-origin frames. A frame has
// classes of its own, so nothing in this folder tells nodes apart with `instanceof`.

export function isElement(node: Node): node is Element {
  return node.nodeType === Node.ELEMENT_NODE;
}

export function isText(node: Node): node is Text {
  return node.nodeType === Node.TEXT_NODE;
}

export function isTag<Tag extends keyof HTMLElementTagNameMap>(
  element: Element,
  tag: Tag,
): element is HTMLElementTagNameMap[Tag] {
  return element.localName === tag;
}

/** The slot, parent, shadow host or frame that a node is drawn in. */
export function parentOf(node: Element | Text): Element | undefined {
  const parent = node.assignedSlot ?? node.parentNode;
  if (!parent) return undefined;
  if (isElement(parent)) return parent;
  return (parent as ShadowRoot).host ?? (parent as Document).defaultView?.frameElement ?? undefined;
}

/** The element, and then all that it is drawn in, up to this window's `<html>`. */
export function* selfAndAncestors(element: Element): Generator<Element> {
  for (let at: Element | undefined = element; at; at = parentOf(at)) {
    yield at;
    if (at === document.documentElement) return;
  }
}

/** Like `contains`, across shadow roots and frames. */
export function isWithin(element: Element, container: Element): boolean {
  return [...selfAndAncestors(element)].includes(container);
}

/** The nodes that are drawn in an element. A frame's document is not among them. */
export function childrenOf(element: Element): Node[] {
  if (isTag(element, "slot")) {
    const assigned = element.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  const children: Node[] = [];
  const parent = element.shadowRoot ?? element;
  for (let child = parent.firstChild; child; child = child.nextSibling) children.push(child);
  if (!isTag(element, "details") || element.open) return children;
  return children.filter((child) => isElement(child) && child.localName === "summary");
}
