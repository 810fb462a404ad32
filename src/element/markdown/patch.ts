/** A description of a DOM node. A string is a text node. */
export type Shape = string | ElementShape;

export interface ElementShape {
  tag: string;
  attributes: Record<string, string>;
  children: Shape[];
}

/**
 * Makes the children of `parent` that follow `previous` match `shapes`, and returns the last of
 * them. It changes as little as it can, so that the reader's selection, focus and scroll positions
 * survive. Lit would replace a text node's whole content, which drops a selection inside it.
 */
export function patchAfter(
  parent: Element,
  previous: ChildNode | null,
  shapes: Shape[],
): ChildNode | null {
  let last = previous;
  for (const shape of shapes) {
    const existing = last ? last.nextSibling : parent.firstChild;
    const node = patchNode(existing, shape);
    if (!existing) parent.append(node);
    else if (node !== existing) existing.replaceWith(node);
    last = node;
  }
  return last;
}

export function removeAfter(parent: Element, last: ChildNode | null): void {
  while (parent.lastChild && parent.lastChild !== last) parent.lastChild.remove();
}

/** Returns `existing` if it could be made to match, and otherwise a new node. */
function patchNode(existing: ChildNode | null, shape: Shape): ChildNode {
  if (typeof shape === "string")
    return existing instanceof Text ? patchText(existing, shape) : new Text(shape);

  const isReused = existing instanceof Element && existing.localName === shape.tag;
  const element = isReused ? existing : document.createElement(shape.tag);
  // The Copy button changes its own label.
  if (isReused && shape.tag === "button") return element;
  for (const name of element.getAttributeNames())
    if (!(name in shape.attributes)) element.removeAttribute(name);
  for (const [name, value] of Object.entries(shape.attributes))
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  removeAfter(element, patchAfter(element, null, shape.children));
  return element;
}

function patchText(node: Text, text: string): Text {
  const old = node.data;
  if (old === text) return node;
  let shared = 0;
  while (shared < old.length && old[shared] === text[shared]) shared++;
  node.replaceData(shared, old.length - shared, text.slice(shared));
  return node;
}
