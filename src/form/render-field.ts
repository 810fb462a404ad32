import { html, noChange, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Json } from "../base/json.js";
import { UNREADABLE } from "./control-text.js";
import type { Field } from "./fields.js";

/** One field as its host words it. The host also styles it. */
export interface FieldView {
  /** Unique within the host's root. */
  id: string;
  text: string;
  label: string;
  /** Stands beside the label. */
  note?: string;
  hint?: string;
  problem?: string;
  /** The label of a choice, or with `undefined` of making none. */
  choiceLabel(choice: Json | undefined): string;
  onInput(text: string): void;
}

export function renderField(field: Field, view: FieldView): TemplateResult {
  const { id, label, note, hint, problem } = view;
  // A group of checkboxes isn't something that a `<label>` can be for.
  const name =
    field.kind === "several"
      ? html`<bdi class="name" id="${id}-label">${label}</bdi>`
      : html`<label class="name" for=${id}><bdi>${label}</bdi></label>`;
  return html`<div class="form-field" data-kind=${field.kind}>
    <div class="form-label">${name}${note ? html`<span>${note}</span>` : nothing}</div>
    ${control(field, view)}
    <div id="${id}-help" class="form-help">
      ${problem ? html`<p class="form-problem">${problem}</p>` : nothing}
      ${hint ? html`<p><bdi>${hint}</bdi></p>` : nothing}
    </div>
  </div>`;
}

function control(field: Field, view: FieldView): TemplateResult {
  if (field.kind === "choice") return select(field, view);
  if (field.kind === "several") return checkboxes(field, view);
  // The copy of the text gives the control its height, so that none of a long value is out of sight.
  return html`<div class="form-text">
    <div class="form-copy" aria-hidden="true">${field.kind === "date" ? "" : view.text}</div>
    ${textControl(field, view)}
  </div>`;
}

function textControl(field: Field, view: FieldView): TemplateResult {
  if (field.kind === "number") return numberInput(field, view);
  return field.kind === "date" ? dateInput(field, view) : textArea(field, view);
}

function textArea({ kind, required, schema }: Field, view: FieldView): TemplateResult {
  const { id, text, problem } = view;
  const onInput = (event: Event): void => view.onInput((event.target as HTMLTextAreaElement).value);
  return html`<textarea id=${id} rows="1" dir=${kind === "json" ? "ltr" : "auto"} spellcheck="false"
    autocapitalize="off" inputmode=${schema.format === "email" ? "email" : nothing}
    aria-describedby="${id}-help" aria-required=${required} aria-invalid=${problem !== undefined}
    .value=${live(text)} @input=${onInput}></textarea>`;
}

function numberInput({ required, schema }: Field, view: FieldView): TemplateResult {
  const { id, text, problem } = view;
  const onInput = (event: Event): void => view.onInput((event.target as HTMLInputElement).value);
  // An iPhone's keypad for numbers has no minus.
  const mayBeNegative = (schema.minimum ?? schema.exclusiveMinimum ?? -1) < 0;
  return html`<input id=${id} dir="ltr" autocomplete="off" spellcheck="false"
    inputmode=${mayBeNegative ? nothing : "decimal"}
    aria-describedby="${id}-help" aria-required=${required} aria-invalid=${problem !== undefined}
    .value=${live(text)} @input=${onInput}>`;
}

function dateInput({ required }: Field, view: FieldView): TemplateResult {
  const { id, text, problem } = view;
  const onInput = (event: Event): void => {
    const { validity, value } = event.target as HTMLInputElement;
    view.onInput(validity.badInput ? UNREADABLE : value);
  };
  // A half-typed date fires no `input` event, so it is looked at again when the focus leaves.
  return html`<input id=${id} type="date" autocomplete="off"
    aria-describedby="${id}-help" aria-required=${required} aria-invalid=${problem !== undefined}
    .value=${text === UNREADABLE ? noChange : live(text)} @input=${onInput} @blur=${onInput}>`;
}

function select({ choices, required }: Field, view: FieldView): TemplateResult {
  const { id, text, problem } = view;
  const onInput = (event: Event): void => view.onInput((event.target as HTMLSelectElement).value);
  const option = (choice: Json | undefined): TemplateResult => {
    const value = JSON.stringify(choice) ?? "";
    return html`<option value=${value} .selected=${live(value === text)}>${view.choiceLabel(choice)}</option>`;
  };
  return html`<select id=${id} aria-describedby="${id}-help" aria-required=${required}
    aria-invalid=${problem !== undefined} @input=${onInput}>${[undefined, ...choices].map(option)}</select>`;
}

function checkboxes({ choices }: Field, view: FieldView): TemplateResult {
  const { id, text, problem } = view;
  const picked = new Set((JSON.parse(text || "[]") as Json[]).map((item) => JSON.stringify(item)));
  const box = (choice: Json): TemplateResult => {
    const value = JSON.stringify(choice);
    const onChange = (event: Event): void => {
      if ((event.target as HTMLInputElement).checked) picked.add(value);
      else picked.delete(value);
      const inOrder = choices.filter((each) => picked.has(JSON.stringify(each)));
      view.onInput(inOrder.length > 0 ? JSON.stringify(inOrder) : "");
    };
    return html`<label><input type="checkbox" aria-invalid=${problem !== undefined}
      .checked=${live(picked.has(value))} @change=${onChange}><bdi>${view.choiceLabel(choice)}</bdi></label>`;
  };
  return html`<div class="form-boxes" role="group" aria-labelledby="${id}-label"
    aria-describedby="${id}-help">${choices.map(box)}</div>`;
}
