import { isTextField } from "../../input/edit-text.js";
import { focus } from "../../input/focus.js";
import { click } from "../../input/mouse.js";
import { setSelected } from "../../input/set-control.js";
import { typeText } from "../../input/type-text.js";
import { offeredOptions } from "../../read/fields.js";
import { isTag } from "../../read/flat-tree.js";
import { isHidden } from "../../read/hidden.js";
import { referencedBy } from "../../read/labels.js";
import { nameOf } from "../../read/names.js";
import { quote } from "../../read/page-text.js";
import { asOneReading } from "../../read/per-reading.js";
import { roleOf } from "../../read/roles.js";
import { valuesOf } from "../action.js";
import { controlOf, describe, elementsIn } from "../elements.js";
import type { Effect, Hands } from "../hands.js";
import { findNativeOption, fold, matchOption, noSuchOption } from "../match-option.js";
import type { Step } from "../plan-step.js";
import { checkUsable, reach } from "../reach.js";

const OPTION_ROLES = /^(?:option|menuitem\w*|radio|treeitem|tab)$/;

export async function performSelect({ action, element }: Step, hands: Hands): Promise<Effect> {
  const control = controlOf(element);
  const wanted = valuesOf(action);
  if (isTag(control, "select")) return selectNative(control, wanted, hands);
  let effect: Effect = { kind: "needless" };
  for (const value of wanted) {
    const next = await selectCustom(control, value, hands);
    if (next.kind !== "needless") effect = next;
  }
  const isOpen = control.matches("[role=combobox][aria-expanded=true]");
  return isOpen ? { ...effect, remark: "Its list is still open. Escape closes it." } : effect;
}

async function selectNative(
  select: HTMLSelectElement,
  wanted: string[],
  hands: Hands,
): Promise<Effect> {
  if (!select.multiple && wanted.length !== 1)
    throw new Error(`${describe(select)} takes exactly one option.`);
  const labels = offeredOptions(select).map(({ label }) => label);
  const chosen = wanted.map((value) => {
    const option = findNativeOption(select, value);
    if (!option) throw noSuchOption(value, labels);
    if (option.matches(":disabled")) throw new Error(`The option ${quote(value)} is disabled.`);
    return option;
  });
  const values = chosen.map(({ value }) => value);
  const isAsWanted = (): boolean =>
    [...select.options].every((option) => option.selected === chosen.includes(option));
  if (isAsWanted()) return { kind: "needless" };

  reach(select, { mayHitControls: true });
  hands.begin();
  focus(select);
  setSelected(select, chosen);
  await hands.settle();
  // The page may have drawn the options anew.
  if (isAsWanted() || (!select.multiple && values.includes(select.value))) return { kind: "done" };
  throw new Error(`${describe(select)} didn't keep the choice.`);
}

function optionsIn(containers: Element[]): Element[] {
  return containers
    .flatMap((container) => elementsIn(container))
    .filter((element) => OPTION_ROLES.test(roleOf(element)) && !isHidden(element));
}

function isChosen(option: Element): boolean {
  return option.matches(":checked, [aria-selected=true], [aria-checked=true]");
}

/** Opens the widget if need be, types into it if it searches, and clicks the option. */
async function selectCustom(widget: Element, wanted: string, hands: Hands): Promise<Effect> {
  const shownBefore = new Set(optionsIn([hands.root]));
  // A popup is often drawn at the end of the body, and not every widget says which is its own.
  const offered = (): Element[] => {
    const popups = ["aria-controls", "aria-owns"].flatMap((name) => referencedBy(widget, name));
    const own = optionsIn([widget, ...popups]);
    return own.length > 0 ? own : optionsIn([hands.root]).filter((it) => !shownBefore.has(it));
  };
  const find = (): Element | undefined =>
    asOneReading(() => matchOption(offered(), wanted, nameOf));

  if (offered().length === 0) {
    // A click on anything else might do far more than open a list.
    if (
      !isTextField(widget) &&
      !widget.matches("[role=combobox], [aria-haspopup], [aria-expanded]")
    )
      throw new Error(`${describe(widget)} has no options. Use click.`);
    const spot = reach(widget, { mayHitControls: true });
    hands.permit(spot.element);
    hands.begin();
    click(spot);
    await hands.settle();
  }
  const search = [widget, ...elementsIn(widget), widget.ownerDocument.activeElement ?? widget]
    .filter(isTextField)
    .find((field) => !field.readOnly && (field === widget || field.matches(":focus")));
  if (!find() && search) {
    hands.permit(search);
    hands.begin();
    focus(search);
    await typeText(search, wanted);
    await hands.settle();
  }

  const option = find();
  // Only the browser draws the options of a `<datalist>`, so there the text is the choice.
  const isTypedIn = isTag(widget, "input") && widget.list && fold(widget.value) === fold(wanted);
  if (!option && isTypedIn) return { kind: "done" };
  if (!option)
    throw noSuchOption(
      wanted,
      asOneReading(() => offered().map(nameOf)),
    );
  // In a list of several choices, a second click would take the choice back.
  // In a combobox's popup, `aria-selected` may only mark the option that is highlighted.
  const isToggle = option.closest("[aria-multiselectable=true]") || roleOf(widget) !== "combobox";
  if (isToggle && isChosen(option) && !isTextField(widget)) return { kind: "needless" };

  checkUsable(option);
  hands.permit(option);
  const label = nameOf(option);
  const spot = reach(option);
  hands.begin();
  click(spot);
  await hands.settle();
  const hasClosed = !option.isConnected || isHidden(option);
  const isInField = isTextField(widget) && fold(widget.value) === fold(label);
  if (hasClosed || isChosen(option) || isInField) return { kind: "done" };
  throw new Error(`${describe(option)} was clicked, but doesn't show as chosen.`);
}
