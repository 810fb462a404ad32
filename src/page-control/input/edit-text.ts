// What keys do to the text of a field or an editable element. A browser does none of it for made-up events.
import { fireBeforeInput, fireInput } from "./events.js";
import { type TextField, writeValue } from "./set-control.js";

const TYPED_INPUTS = ["text", "search", "url", "tel", "email", "password", "number"];

export function isTextField(element: Element): element is TextField {
  const { localName, type } = element as HTMLInputElement;
  return localName === "textarea" || (localName === "input" && TYPED_INPUTS.includes(type));
}

export function isEditable(element: Element): element is HTMLElement {
  return (element as HTMLElement).isContentEditable === true;
}

/** Email and number fields keep their selection from scripts, so these count as wholly selected. */
const allSelected = new WeakSet<TextField>();

/** A number field's value is empty while its text is "-" or "1.", so the text is kept here. */
const unfinished = new WeakMap<TextField, { text: string; value: string }>();

export function selectAll(element: Element): void {
  if (isTextField(element)) {
    element.select();
    if (element.selectionStart === null) allSelected.add(element);
  } else element.ownerDocument.getSelection()?.selectAllChildren(element);
}

export function insertText(element: Element, text: string): void {
  const inputType = text === "\n" ? "insertLineBreak" : "insertText";
  if (isTextField(element)) replaceSelection(element, inputType, text);
  else if (text === "\n") editRichText(element, "insertParagraph", "insertParagraph");
  else editRichText(element, inputType, "insertText", text);
}

/** Deletes the selection, or else the character on that side of the caret. */
export function deleteText(element: Element, side: "Backward" | "Forward"): void {
  const inputType = `deleteContent${side}`;
  if (isTextField(element)) replaceSelection(element, inputType, "", side);
  else editRichText(element, inputType, side === "Backward" ? "delete" : "forwardDelete");
}

/** An editor such as Lexical or Slate takes over at `beforeinput`. For others the browser edits. */
export function editRichText(
  element: Element,
  inputType: string,
  command: string,
  text?: string,
): void {
  if (!isEditable(element)) return;
  const page = element.ownerDocument;
  // A command acts wherever the selection is, which the page may have moved.
  if (!element.matches(":focus, :focus *")) {
    const focused = (element.getRootNode() as Document).activeElement;
    if (!focused?.contains(element) || !isEditable(focused)) return;
  }
  page.dispatchEvent(new Event("selectionchange"));
  if (fireBeforeInput(element, inputType, text ?? null)) page.execCommand(command, false, text);
}

function replaceSelection(
  field: TextField,
  inputType: string,
  inserted: string,
  side?: "Backward" | "Forward",
): void {
  if (field.readOnly || !fireBeforeInput(field, inputType, inserted || null)) return;
  const kept = unfinished.get(field);
  const old = kept?.value === field.value ? kept.text : field.value;
  const start = field.selectionStart ?? (allSelected.delete(field) ? 0 : old.length);
  const end = field.selectionEnd ?? old.length;
  let before = old.slice(0, start);
  let after = old.slice(end);
  if (start === end && side === "Backward") before = before.replace(/.$/su, "");
  if (start === end && side === "Forward") after = after.replace(/^./su, "");

  const hasLimit = field.maxLength >= 0 && field.type !== "number";
  const room = hasLimit ? Math.max(0, field.maxLength - before.length - after.length) : undefined;
  const fitting = inserted.slice(0, room);
  const text = before + fitting + after;
  if (text === old && !fitting) return;

  writeValue(field, text);
  unfinished.set(field, { text, value: field.value });
  const caret = before.length + fitting.length;
  if (field.selectionStart !== null) field.setSelectionRange(caret, caret);
  fireInput(field, inputType, fitting || null);
}

/** For the left and right arrows, Home and End. */
export function moveCaret(element: Element, key: string, isExtending: boolean): void {
  const isForward = key === "ArrowRight" || key === "End";
  const isStep = key.startsWith("Arrow");
  if (!isTextField(element)) {
    element.ownerDocument
      .getSelection()
      ?.modify(
        isExtending ? "extend" : "move",
        isForward ? "forward" : "backward",
        isStep ? "character" : "lineboundary",
      );
    return;
  }
  const { selectionStart: start, selectionEnd: end, value } = element;
  if (start === null || end === null) return;
  const step = start === end || isExtending ? 1 : 0;
  const stepped = isForward ? end + step : Math.max(0, start - step);
  const edge = isForward ? value.length : 0;
  const caret = isStep ? stepped : edge;
  if (!isExtending) element.setSelectionRange(caret, caret);
  else element.setSelectionRange(Math.min(start, caret), Math.max(end, caret));
}
