export type PageActionName =
  "click" | "fill" | "select" | "check" | "uncheck" | "press" | "hover" | "scroll" | "drag";

/** One action of `actOnPage`, as a person is asked about it. */
export interface PageActionView {
  action: PageActionName;
  /** What the page calls the element. It is empty if the page gives it no name. */
  name: string;
  /** How its row or list item begins, which tells it from others of that name. */
  row?: string;
  /** The text, option or key. A secret shows as dots. */
  value?: string;
  /** For a drag: the name of the place. */
  to?: string;
  /** The name of another control that the action works, such as the button that Enter presses. */
  triggers?: string;
  /** The other site that it leads to. */
  leadsTo?: string;
}

/** What a call of `actOnPage` would do. */
export interface PageActions {
  actions: PageActionView[];
  /** No answer to another call covers this one. */
  alwaysAsks: boolean;
}
