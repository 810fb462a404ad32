// What a browser does for a key that the page hasn't prevented. It does none of it for made-up events.
import {
  deleteText,
  editRichText,
  insertText,
  isEditable,
  isTextField,
  moveCaret,
  selectAll,
} from "../input/edit-text.js";
import { focus } from "../input/focus.js";
import { isCharacter, type Keystroke } from "../input/key-names.js";
import { setSelected, setValue } from "../input/set-control.js";
import { offeredOptions } from "../read/fields.js";
import { isTag } from "../read/flat-tree.js";
import { isHidden } from "../read/hidden.js";
import { scrollFrom } from "./actions/scroll.js";
import { defaultButtonOf, submitsOnEnter } from "./consequences.js";
import { closest, elementsIn } from "./elements.js";
import type { Hands } from "./hands.js";

const BUTTONS =
  "button, summary, input:is([type=button], [type=submit], [type=reset], [type=image])";

/** By letter: the `inputType` and the command of a shortcut in rich text. */
const RICH_SHORTCUTS: Record<string, [string, string]> = {
  b: ["formatBold", "bold"],
  i: ["formatItalic", "italic"],
  u: ["formatUnderline", "underline"],
  z: ["historyUndo", "undo"],
};

const ARROWS: Record<string, number> = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 };

const SCROLLS: Record<string, string> = {
  PageDown: "down",
  PageUp: "up",
  " ": "down",
  Home: "top",
  End: "bottom",
  ArrowDown: "40",
  ArrowUp: "-40",
};

/** Returns true if it did something that leaves no event or change behind, such as moving a caret. */
export function keyDefault(element: Element, stroke: Keystroke, hands: Hands): boolean {
  const { key } = stroke;
  const isText = isTextField(element) || isEditable(element);
  if (stroke.ctrlKey || stroke.metaKey) return isText && shortcut(element, key);
  if (key === "Tab") tab(element, stroke.shiftKey, hands);
  else if (key === "Escape") dismiss(element, hands);
  else if (key === "Enter" && submitsOnEnter(element)) submitFrom(element);
  else if (key in ARROWS && stepControl(element, key, hands)) return false;
  else if (isText) return edit(element, stroke);
  else if (isActivatedBy(element, key)) (element as HTMLElement).click();
  else if (key in SCROLLS) return scrollFrom(element, SCROLLS[key] as string) !== undefined;
  return false;
}

function isActivatedBy(element: Element, key: string): boolean {
  if (key === "Enter") return element.matches(`a[href], ${BUTTONS}`);
  return key === " " && element.matches(`[type=checkbox], [type=radio], ${BUTTONS}`);
}

/** Copying and pasting are left out. The clipboard is the user's, and may hold a secret. */
function shortcut(element: Element, key: string): boolean {
  const rich = RICH_SHORTCUTS[key];
  if (rich) editRichText(element, ...rich);
  if (key === "a") selectAll(element);
  return key === "a";
}

function edit(element: Element, { key, shiftKey, altKey }: Keystroke): boolean {
  if (key === "Enter") insertText(element, "\n");
  else if (key === "Backspace") deleteText(element, "Backward");
  else if (key === "Delete") deleteText(element, "Forward");
  else if (isCharacter(key) && !altKey) insertText(element, key);
  const isMove = /^(?:ArrowLeft|ArrowRight|Home|End)$/.test(key);
  if (isMove) moveCaret(element, key, shiftKey);
  return isMove;
}

/** https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#implicit-submission */
function submitFrom(input: HTMLInputElement): void {
  const { form } = input;
  if (!form) return;
  const button = defaultButtonOf(form);
  const fields = [...form.querySelectorAll("input")].filter(isTextField);
  if (button) button.click();
  else if (fields.length <= 1) HTMLFormElement.prototype.requestSubmit.call(form);
}

/** Returns whether the element is one that this arrow steps through. */
function stepControl(element: Element, key: string, hands: Hands): boolean {
  const step = ARROWS[key] as number;
  if (isTag(element, "select")) {
    const options = offeredOptions(element).filter((option) => !option.matches(":disabled"));
    const next = options[options.findIndex(({ selected }) => selected) + step];
    if (next) {
      hands.permit(next);
      setSelected(element, [next]);
    }
    return true;
  }
  if (!isTag(element, "input")) return false;
  if (element.type === "radio") {
    const group = [...(element.getRootNode() as ParentNode).querySelectorAll("input")].filter(
      ({ type, name, form, disabled }) =>
        type === "radio" && name === element.name && form === element.form && !disabled,
    );
    const next = group.at((group.indexOf(element) + step) % group.length) ?? element;
    hands.permit(next);
    focus(next);
    next.click();
    return true;
  }
  const isVertical = key === "ArrowUp" || key === "ArrowDown";
  if (element.type !== "range" && !(element.type === "number" && isVertical)) return false;
  const copy = element.cloneNode() as HTMLInputElement;
  if (copy.step === "any") copy.step = "1";
  copy.stepUp(isVertical ? -step : step);
  if (copy.value !== element.value && !element.readOnly) setValue(element, copy.value);
  return true;
}

/** Goes round within the page, or its modal dialog, and so never into the chat. */
function tab(from: Element, isBackwards: boolean, hands: Hands): void {
  const all = elementsIn(closest(from, "dialog:modal") ?? hands.root) as HTMLElement[];
  const order = ({ tabIndex }: HTMLElement): number => (tabIndex > 0 ? tabIndex : 2 ** 31);
  const stops = all
    .filter((element) => element === from || isTabStop(element))
    .sort((one, other) => order(one) - order(other));
  if (isBackwards) stops.reverse();
  const index = stops.indexOf(from as HTMLElement);
  const next = [...stops.slice(index + 1), ...stops.slice(0, Math.max(0, index))].find(
    (element) => !isHidden(element) && focus(element),
  );
  next?.scrollIntoView({ block: "nearest", behavior: "instant" });
  if (next && isTag(next, "input") && isTextField(next)) selectAll(next);
}

function isTabStop(element: HTMLElement): boolean {
  if (element.matches("iframe, :disabled")) return false;
  return element.tabIndex >= 0 || (isEditable(element) && element.matches("[contenteditable]"));
}

/** Closes the topmost popover, or else the modal dialog. */
function dismiss(element: Element, hands: Hands): void {
  const open = elementsIn(hands.root).filter((at) => at.ownerDocument === element.ownerDocument);
  const popover = open.findLast(
    (at) => at.matches(":popover-open") && (at as HTMLElement).popover !== "manual",
  );
  const top =
    popover ?? closest(element, "dialog:modal") ?? open.findLast((at) => at.matches(":modal"));
  if (!top) return;
  hands.permit(top);
  if (popover) (popover as HTMLElement).hidePopover();
  else if (isTag(top, "dialog") && top.dispatchEvent(new Event("cancel", { cancelable: true })))
    top.close();
}
