// Reads and sets one field, in the terms of its schema.
import type { Json } from "../../base/json.js";
import { fireChange, fireInput } from "../input/events.js";
import { setChecked, setSelected, setValue } from "../input/set-control.js";
import { maskCardNumbers } from "../read/card-numbers.js";
import { withoutEchoes } from "../read/secrets.js";
import { type Choice, choicesOf, takesSeveral } from "./choices.js";
import type { Field } from "./fields.js";

/** An argument, with its attachments fetched. */
export type FieldValue = Json | File[];

const MOST_SUGGESTIONS = 10;

/** What the field holds, with files as their names and secrets masked. Undefined if it is empty. */
export function readField(field: Field): Json | undefined {
  const input = field.controls[0] as HTMLInputElement;
  if (field.kind === "checkbox") return input.checked;
  if (field.kind === "text") return maskCardNumbers(withoutEchoes(input, input.value)) || undefined;
  if (field.kind === "number") return input.value ? input.valueAsNumber : undefined;
  const chosen = choicesOf(field)?.filter(({ isChosen }) => isChosen);
  const all = chosen?.map(({ value }) => value) ?? [...(input.files ?? [])].map(({ name }) => name);
  if (all.length === 0) return undefined;
  return takesSeveral(field) ? all : all[0] || undefined;
}

/** Returns why the field can't take the value, if it can't. */
export function writeField(field: Field, value: FieldValue): string | undefined {
  if (field.kind === "text" || field.kind === "number") {
    const [control] = field.controls;
    const text = String(value ?? "");
    if (control.value !== text) setValue(control, text);
  } else if (field.kind === "checkbox") setChecked(field.controls[0], value === true);
  else if (field.kind === "file") return writeFiles(field.controls[0], value as File[]);
  else return writeChoices(field, [value].flat().map(String));
  return undefined;
}

/** Whether the page has kept the value. It may have formatted it, as a mask does a phone number. */
export function holds(field: Field, value: FieldValue): boolean {
  // A page may well take the files out of the control, and keep them itself.
  if (field.kind === "file") return true;
  if (field.kind === "checkbox" || field.kind === "number")
    return (readField(field) ?? null) === value;
  if (field.kind === "text") return isSameText(field.controls[0].value, String(value ?? ""));
  const choices = choicesOf(field) ?? [];
  const wanted = [value].flat().map((text) => findChoice(choices, String(text)));
  return choices.every((choice) => choice.isChosen === wanted.includes(choice));
}

function isSameText(shown: string, wanted: string): boolean {
  // A mask for money may make 12.50 of 1250, or drop a minus sign.
  const isAmount = /^-?\d+(?:[.,]\d+)?$/.test(wanted);
  const hasLostSign = wanted.startsWith("-") && !/[-−(]/.test(shown);
  if (isAmount && (hasLostSign || decimalsOf(shown) !== decimalsOf(wanted))) return false;

  // A date and time drops seconds that are zero.
  const bare = (text: string): string =>
    text
      .replace(/(T\d\d:\d\d):00$/, "$1")
      .replace(/[^\p{Letter}\p{Number}]/gu, "")
      .toLowerCase();
  return bare(shown) === bare(wanted);
}

/** The one or two digits after a decimal mark. A mark that repeats, as in 06.12.34, is none. */
function decimalsOf(text: string): string {
  const [, mark, digits = ""] = /([.,])(\d{1,2})\D*$/.exec(text) ?? [];
  return mark && text.indexOf(mark) === text.lastIndexOf(mark) ? digits : "";
}

function findChoice(choices: Choice[], text: string): Choice | undefined {
  const byLabel = choices.filter(({ label }) => label.toLowerCase() === text.toLowerCase());
  const onlyByLabel = byLabel.length === 1 ? byLabel[0] : undefined;
  return choices.find(({ value }) => value === text) ?? onlyByLabel;
}

function writeChoices(field: Field, texts: string[]): string | undefined {
  const choices = choicesOf(field) ?? [];
  const unknown = texts.find((text) => !findChoice(choices, text));
  if (unknown !== undefined) return noSuchChoice(choices, unknown);
  if (holds(field, texts)) return undefined;

  const chosen = texts.map((text) => findChoice(choices, text)?.element);
  if (field.kind === "select") setSelected(field.controls[0], chosen as HTMLOptionElement[]);
  else if (field.kind === "radios") setChecked(chosen[0] as HTMLInputElement, true);
  else
    for (const box of field.controls as HTMLInputElement[]) setChecked(box, chosen.includes(box));
  return undefined;
}

function noSuchChoice(choices: Choice[], text: string): string {
  const near = choices.filter(({ label }) => label.toLowerCase().includes(text.toLowerCase()));
  const listed = (near.length > 0 ? near : choices)
    .slice(0, MOST_SUGGESTIONS)
    .map(({ value, label }) => `${JSON.stringify(value)} (${label})`);
  const among = listed.length > 0 ? ` Among them are ${listed.join(", ")}.` : "";
  return `${JSON.stringify(text)} doesn't name one of its ${choices.length} choices.${among}`;
}

function writeFiles(input: HTMLInputElement, files: File[]): string | undefined {
  const refused = files.find((file) => !accepts(input, file));
  if (refused) return `It takes only ${input.accept}, and ${refused.name} is ${refused.type}.`;
  const transfer = new DataTransfer();
  for (const file of files) transfer.items.add(file);
  input.files = transfer.files;
  fireInput(input);
  fireChange(input);
  return undefined;
}

/** Browsers apply `accept` only in their file picker. */
function accepts(input: HTMLInputElement, { name, type }: File): boolean {
  const kinds = input.accept.toLowerCase().match(/[^\s,]+/g) ?? ["*/*"];
  return kinds.some((kind) =>
    kind.startsWith(".")
      ? name.toLowerCase().endsWith(kind)
      : type.startsWith(kind.replace(/\*.*/, "")),
  );
}
