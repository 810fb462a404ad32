import { perReading } from "./per-reading.js";

// The browser's own `labels` searches the whole document for each control.
const labelsAround = perReading((scope) => {
  const labels = new Map<Element, Element[]>();
  for (const label of scope.querySelectorAll("label")) {
    const { control } = label;
    if (control) labels.set(control, [...(labels.get(control) ?? []), label]);
  }
  return labels;
});

/** The `<label>`s of a control. */
export function labelsOf(control: Element): Element[] {
  return labelsAround(control).get(control) ?? [];
}

/** The elements that an attribute such as `aria-labelledby` names by their ids. */
export function referencedBy(element: Element, attribute: string): Element[] {
  const ids = element.getAttribute(attribute)?.trim();
  if (!ids || !element.isConnected) return [];
  const scope = element.getRootNode() as Document | ShadowRoot;
  return ids.split(/\s+/).flatMap((id) => scope.getElementById(id) ?? []);
}
