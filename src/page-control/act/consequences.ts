// What the browser does beyond the element itself, when it is clicked or gets Enter.
import { isTag } from "../read/flat-tree.js";
import { closest } from "./elements.js";

type FormControl = HTMLButtonElement | HTMLInputElement;

export interface Consequences {
  /** The controls that are worked: a label's field, the link around a text, a form's button. */
  controls: Element[];
  form?: HTMLFormElement;
  /** Where a link or a form leads. */
  destination?: URL;
}

const ACTIVATED = "a[href], area[href], button, input, label, summary";

function isSubmitButton(element: Element): element is FormControl {
  return (
    element.matches("button, input") && /^(?:submit|image)$/.test((element as FormControl).type)
  );
}

/** The button that Enter in one of the form's fields presses. */
export function defaultButtonOf(form: HTMLFormElement): FormControl | undefined {
  const candidates = (form.getRootNode() as ParentNode).querySelectorAll("button, input");
  return [...candidates].filter(isSubmitButton).find((button) => button.form === form);
}

function addressOf(text: string, element: Element): URL | undefined {
  return URL.canParse(text, element.baseURI) ? new URL(text, element.baseURI) : undefined;
}

export function linkDestination(link: Element): URL | undefined {
  return addressOf(link.getAttribute("href") ?? "", link);
}

/** Attributes are read, since a field named "action" takes the place of the form's property. */
export function formAttribute(
  form: Element,
  submitter: Element | null | undefined,
  name: "action" | "method" | "target",
): string {
  return submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name) ?? "";
}

export function formDestination(form: Element, submitter?: Element | null): URL | undefined {
  if (formAttribute(form, submitter, "method").toLowerCase() === "dialog") return undefined;
  return addressOf(formAttribute(form, submitter, "action") || location.href, form);
}

/** The name of the site that an address is on, unless that is this one. */
export function otherSiteOf(address: URL | undefined): string | undefined {
  if (!address || address.protocol === "javascript:" || address.origin === location.origin)
    return undefined;
  return address.host || address.protocol;
}

export function ofClick(element: Element): Consequences {
  const activated = closest(element, ACTIVATED);
  if (!activated) return { controls: [] };
  if (isTag(activated, "label") && activated.control) {
    const { controls, ...rest } = ofClick(activated.control);
    return { controls: [activated.control, ...controls], ...rest };
  }
  if (isSubmitButton(activated) && activated.form) {
    const { form } = activated;
    return { controls: [activated], form, destination: formDestination(form, activated) };
  }
  const link = closest(activated, "a[href], area[href]");
  return { controls: [activated], destination: link && linkDestination(link) };
}

export function submitsOnEnter(element: Element): element is HTMLInputElement {
  return (
    isTag(element, "input") && !/^(?:button|submit|reset|image|file|color)$/.test(element.type)
  );
}

export function ofEnter(element: Element): Consequences {
  if (!submitsOnEnter(element) || !element.form) return ofClick(element);
  const { form } = element;
  const button = defaultButtonOf(form);
  return button ? ofClick(button) : { controls: [], form, destination: formDestination(form) };
}
