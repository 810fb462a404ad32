// A control hides the form's own member of its name, and forms often have a control named `action`,
// `submit` or `elements`. So a form's members are taken from its prototype.

export type SubmitButton = HTMLButtonElement | HTMLInputElement;

export function member<Name extends keyof HTMLFormElement & string>(
  form: HTMLFormElement,
  name: Name,
): HTMLFormElement[Name] {
  const value = Reflect.get(HTMLFormElement.prototype, name, form);
  return typeof value === "function" ? value.bind(form) : value;
}

export function attribute(form: HTMLFormElement, name: string): string | null {
  return member(form, "getAttribute")(name);
}

/** All that belongs to the form, also by a `form` attribute from outside it. */
export function elementsOf(form: HTMLFormElement): Element[] {
  return [...member(form, "elements")];
}

/** The button that Enter would press. If it is disabled no other stands in, as that may be "Delete". */
export function submitButtonOf(form: HTMLFormElement): SubmitButton | undefined {
  const first = elementsOf(form).find((element) => (element as SubmitButton).type === "submit");
  return (first ?? member(form, "querySelector")("input[type=image]") ?? undefined) as
    | SubmitButton
    | undefined;
}

/** How the form is sent. Its button may override each of the form's own attributes. */
export function destinationOf(form: HTMLFormElement): {
  url: string;
  method: string;
  target: string;
} {
  const button = submitButtonOf(form);
  const baseTarget = document.querySelector<HTMLBaseElement>("base[target]")?.target;
  return {
    url: button?.hasAttribute("formaction") ? button.formAction : member(form, "action"),
    method: button?.formMethod || member(form, "method"),
    target: button?.formTarget || member(form, "target") || baseTarget || "_self",
  };
}

/** Tokens against forgery, which change without the form coming to mean something else. */
const TOKEN = /csrf|xsrf|token|nonce/i;

/** Tells what a form acts on, such as which order it cancels. It never leaves the page. */
export function subjectOf(form: HTMLFormElement): string {
  const hidden = (elementsOf(form) as HTMLInputElement[])
    .filter(({ type, name }) => type === "hidden" && !TOKEN.test(name))
    .map(({ name, value }) => [name, value]);
  const { url, method } = destinationOf(form);
  return JSON.stringify([url.split("#")[0], method, hidden]);
}
