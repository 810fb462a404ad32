// Which of a form's controls the agent may set, and what each is called as an argument.

import { nameOf } from "../read/names.js";
import { isOffLimits } from "../read/off-limits.js";
import { asOneReading } from "../read/per-reading.js";
import { isSecret } from "../read/secrets.js";
import { elementsOf } from "./form-parts.js";

export type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

/** One argument of a form's function. */
export type Field = { key: string } & FieldControls;

type FieldControls =
  | { kind: "text"; controls: [HTMLInputElement | HTMLTextAreaElement] }
  | { kind: "number" | "checkbox" | "file"; controls: [HTMLInputElement] }
  | { kind: "select"; controls: [HTMLSelectElement] }
  | { kind: "radios" | "checkboxes"; controls: [HTMLInputElement, ...HTMLInputElement[]] };

const BUTTONS = ["submit", "reset", "button", "image"];

/** Pages hide these behind a widget of their own, which follows the control. */
const OFTEN_DRESSED_UP = ["select-one", "select-multiple", "checkbox", "radio", "file"];

const LEGAL_KEY = /^[\w.-]{1,64}$/;

export function fieldsOf(form: HTMLFormElement): Field[] {
  const all = elementsOf(form).filter(isControl);
  const controls = asOneReading(() => all.filter((control) => maySet(control, form)));
  const groups = new Map<string | Control, Control[]>();
  for (const control of controls) {
    const isChoice = control.name && ["radio", "checkbox"].includes(control.type);
    const id = isChoice ? `${control.type} ${control.name}` : control;
    const group = groups.get(id) ?? [];
    group.push(control);
    groups.set(id, group);
  }
  return withKeys([...groups.values()].map(classify));
}

function isControl(element: Element): element is Control {
  return element.matches("input, select, textarea") && !BUTTONS.includes((element as Control).type);
}

function maySet(control: Control, form: HTMLFormElement): boolean {
  if (isSecret(control) || isOffLimits(control)) return false;
  if (control.matches(":disabled, [readonly]") || isFoldedAway(control, form)) return false;
  // React's forms often have no names, but what has no label either is part of some widget.
  return Boolean(control.name || nameOf(control));
}

/**
 * Whether the form hides the control, as it does a trap for bots or a step that doesn't apply. It
 * doesn't count that the whole form is out of sight, in a closed dialog for example.
 */
export function isFoldedAway(control: Control | HTMLButtonElement, form: HTMLFormElement): boolean {
  const isDressedUp = OFTEN_DRESSED_UP.includes(control.type);
  let element = isDressedUp ? control.parentElement : (control as Element);
  for (; element && !Node.prototype.contains.call(element, form); element = element.parentElement) {
    if (element.matches("[inert], [aria-hidden=true]")) return true;
    if (getComputedStyle(element).display === "none") return true;
  }
  return false;
}

function classify(controls: Control[]): FieldControls {
  const { type, name } = controls[0] as Control;
  const isList = controls.length > 1 || name.endsWith("[]");
  let kind: Field["kind"] = "text";
  if (type === "radio") kind = "radios";
  else if (type === "checkbox") kind = isList ? "checkboxes" : "checkbox";
  else if (type === "number" || type === "range") kind = "number";
  else if (type === "file") kind = "file";
  else if (type.startsWith("select")) kind = "select";
  return { kind, controls } as FieldControls;
}

/** A legal name stays as it is. `user[email]` becomes `user_email`, and a repeat gets a number. */
function withKeys(fields: FieldControls[]): Field[] {
  const reserved = new Set(fields.map(({ controls }) => controls[0].name));
  const taken = new Set<string>();
  return fields.map((field) => {
    const [control] = field.controls;
    const { name } = control;
    const base = LEGAL_KEY.test(name) ? name : legalName(name || nameOf(control), 60) || "field";
    let key = base;
    for (let count = 2; taken.has(key) || (key !== name && reserved.has(key)); count++)
      key = `${base.slice(0, 60)}_${count}`;
    taken.add(key);
    return { ...field, key };
  });
}

export function legalName(name: string, length: number): string {
  const unaccented = name.normalize("NFD").replace(/\p{Mark}/gu, "");
  return (unaccented.match(/[\w-]+/g) ?? []).join("_").slice(0, length);
}
