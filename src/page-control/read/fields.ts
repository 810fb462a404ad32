import { isTag } from "./flat-tree.js";
import { isOffLimits } from "./off-limits.js";
import { type PageNode, pageNode } from "./page-node.js";
import { cleanText, cleanValue, cutText, joinCells, quote } from "./page-text.js";
import { holdsSecret, isSecret } from "./secrets.js";

/** How many of a select's options an ordinary reading lists. In detail, each has a line. */
const OPTIONS_LISTED = 25;

type Field = HTMLInputElement | HTMLTextAreaElement;

export function offeredOptions(select: HTMLSelectElement): HTMLOptionElement[] {
  return [...select.options].filter((option) => !option.hidden && !isOffLimits(option));
}

function readSelect(node: PageNode, select: HTMLSelectElement, isDetailed: boolean): void {
  const showsChoice = !isSecret(select);
  if (!showsChoice) node.states.push("secret");
  const options = offeredOptions(select);
  const labelOf = (option: HTMLOptionElement) => cleanText(option.label);
  const chosen = showsChoice ? options.filter((option) => option.selected) : [];
  node.value = chosen.map(labelOf).join(", ");
  if (!isDetailed) {
    const open = options.filter((option) => select.disabled || !option.matches(":disabled"));
    const listed = open.slice(0, OPTIONS_LISTED).map((option) => cutText(labelOf(option), 80));
    if (open.length > listed.length) listed.push(`and ${open.length - listed.length} more`);
    node.states.push(`options=${quote(joinCells(listed))}`);
    return;
  }
  node.children = options.map((option) => {
    const states = option.matches(":disabled") && !select.disabled ? ["disabled"] : [];
    if (showsChoice && option.selected) states.push("selected");
    return pageNode("option", option, { name: labelOf(option), states });
  });
}

function readTyped(node: PageNode, field: Field): void {
  if (/^(?:checkbox|radio|button|submit|reset|image)$/.test(field.type)) return;
  if (holdsSecret(field)) {
    node.states.push("secret");
    if (field.value !== "") node.states.push("filled");
  } else if (isTag(field, "input") && field.files) {
    node.value = cleanText([...field.files].map((file) => file.name).join(", "));
  } else {
    node.value = cleanValue(field.value);
  }
}

/** Adds the value of a native field to its node. Returns whether the element is one. */
export function readNativeField(node: PageNode, isDetailed: boolean): boolean {
  const { element } = node;
  if (isTag(element, "select")) readSelect(node, element, isDetailed);
  else if (isTag(element, "input") || isTag(element, "textarea")) readTyped(node, element);
  else if (isTag(element, "progress") || isTag(element, "meter")) {
    node.value = `${element.value} of ${element.max}`;
  } else return false;
  return true;
}
