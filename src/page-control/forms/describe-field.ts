import { shorten } from "../../base/text.js";
import { referencedBy } from "../read/labels.js";
import { nameOf, textOf } from "../read/names.js";
import type { Field } from "./fields.js";

const MOST_CHARACTERS = 400;

/** What the page says of a field: its `toolparamdescription`, or else its label and its help text. */
export function describeField({ kind, controls }: Field): string {
  const isGroup = kind === "radios" || kind === "checkboxes";
  const group = controls[0].closest("fieldset, [role=radiogroup], [role=group]");
  const sources: Element[] = isGroup && group ? [group, ...controls] : controls;
  const given = sources.map((source) => source.getAttribute("toolparamdescription")).find(Boolean);
  if (given) return shorten(given, MOST_CHARACTERS);

  // The labels of a group's own controls name its choices.
  const subject = isGroup ? group : controls[0];
  if (!subject) return "";
  const texts = [
    nameOf(subject) || columnHeaderOf(subject),
    subject.getAttribute("aria-description"),
    ...referencedBy(subject, "aria-describedby").map(textOf),
  ];
  const sentences = texts.map((text) => text?.replace(/[\s.:*]+$/, "")).filter(Boolean);
  return shorten(sentences.join(". "), MOST_CHARACTERS);
}

/** A row of fields in a table, as in Django's inlines, often has no other label. */
function columnHeaderOf(element: Element): string {
  const cell = element.closest("td");
  const headers = cell?.closest("table")?.tHead?.rows[0]?.cells;
  if (!cell || headers?.length !== cell.closest("tr")?.cells.length) return "";
  const header = headers?.[cell.cellIndex];
  return header ? textOf(header) : "";
}
