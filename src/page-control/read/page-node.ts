/** One line of a reading, and the lines beneath it. */
export interface PageNode {
  /** An ARIA role, `iframe`, or `text`. */
  role: string;
  name: string;
  /** Each is printed in brackets as it is, so any text of the page in one is already quoted. */
  states: string[];
  /** What follows the colon: a text, a field's value or a row's cells. */
  value: string;
  /** For a text, the element that holds it. */
  element: Element;
  /** Whether a person can act on it. */
  isControl: boolean;
  children: PageNode[];
}

export function pageNode(role: string, element: Element, rest?: Partial<PageNode>): PageNode {
  return {
    role,
    name: "",
    states: [],
    value: "",
    element,
    isControl: false,
    children: [],
    ...rest,
  };
}
