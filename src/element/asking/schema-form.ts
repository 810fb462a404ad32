import {
  type CSSResultGroup,
  html,
  nothing,
  type PropertyDeclarations,
  type TemplateResult,
} from "lit";
import type { Json, JsonObject } from "../../base/json.js";
import { type FieldProblem, fieldProblem } from "../../form/field-problem.js";
import type { Field } from "../../form/fields.js";
import { type DecimalMark, writeNumber } from "../../form/number-text.js";
import { renderField } from "../../form/render-field.js";
import { fieldLayout } from "../../form/styles.js";
import { type Draft, formValues, textOf, withText } from "../../form/values.js";
import type { JsonSchema } from "../../protocol/catalog.js";
import { ChatPart } from "../chat-part.js";
import { plainName, revealHidden } from "../conversation/plain-words.js";
import { type FileNames, fileNames } from "../files/file-names.js";
import type { Translate } from "../strings.js";
import { chatFields } from "./chat-fields.js";
import { namesIn } from "./file-fields.js";
import { formStyles } from "./form-styles.js";

/** With more fields than this, the optional ones that have no value are folded away. */
const MOST_UNFOLDED = 4;

const PROBLEM_TEXTS = {
  required: "fieldRequired",
  number: "fieldNumber",
  integer: "fieldInteger",
  json: "fieldJson",
  format: "fieldFormat",
  minimum: "fieldMinimum",
  maximum: "fieldMaximum",
} as const;

/** The fields of an approval or a question. What is typed is kept by the chat, and outlives the page. */
export class SchemaForm extends ChatPart {
  static override styles: CSSResultGroup = [fieldLayout, formStyles];
  static override properties: PropertyDeclarations = {
    draftId: { attribute: false },
    schema: { attribute: false },
    values: { attribute: false },
    folds: { type: Boolean },
  };

  /** Where the chat keeps what is typed. */
  declare draftId: string;
  declare schema: JsonSchema;
  /** What the form starts with. */
  declare values: JsonObject;
  declare folds: boolean;
  #fields: Field[] = [];
  #files: FileNames = new Map();
  /** Problems show from the first try to send, and not while someone is still typing. */
  #showsProblems = false;

  /** The values as they stand. Undefined if a field has a problem, which is then shown and focused. */
  submit(): JsonObject | undefined {
    const draft = this.#draft;
    if (!this.#fields.some((field) => fieldProblem(field, draft)))
      return formValues(this.#fields, this.values, draft);
    this.#showsProblems = true;
    this.requestUpdate();
    void this.updateComplete.then(() => {
      const control = this.querySelector<HTMLElement>('[aria-invalid="true"]');
      control?.closest("details")?.setAttribute("open", "");
      control?.focus();
      control?.closest(".form-field")?.scrollIntoView({ block: "nearest" });
    });
    return undefined;
  }

  protected override willUpdate(): void {
    this.#files = fileNames(this.view.snapshot.messages);
    this.#fields = chatFields(this.schema, this.values, this.#draft, this.view);
  }

  protected override render(): TemplateResult {
    const draft = this.#draft;
    const folds = this.folds && this.#fields.length > MOST_UNFOLDED;
    const folded = this.#fields.filter((field) => folds && !field.isSet && !field.required);
    const shown = this.#fields.filter((field) => !folded.includes(field));
    // Nothing that will be sent stays out of sight.
    const hasFoldedText = folded.some((field) => textOf(field, draft) !== "");
    const more = html`<details ?open=${hasFoldedText || this.querySelector("details")?.open}>
      <summary>${this.view.t("moreFields")}</summary>
      <div class="form">${folded.map((field) => this.#field(field, draft))}</div>
    </details>`;
    return html`<div class="form" part="form">
      ${shown.map((field) => this.#field(field, draft))}${folded.length > 0 ? more : nothing}
    </div>`;
  }

  get #draft(): Draft {
    return JSON.parse(this.view.chat.writing[this.draftId] ?? "{}");
  }

  #field(field: Field, draft: Draft): TemplateResult {
    const { t } = this.view;
    const text = textOf(field, draft);
    const problem = this.#showsProblems ? fieldProblem(field, draft) : undefined;
    return renderField(field, {
      id: `field-${this.#fields.indexOf(field)}`,
      text,
      label: labelOf(field),
      note: field.required || field.isSet ? undefined : t("optional"),
      hint: hintOf(field, text, this.#files, t),
      problem: problem && problemText(problem, field.decimalMark, t),
      choiceLabel: (choice) => choiceLabel(this.#files.get(choice) ?? choice, t),
      onInput: (typed) => this.#keep(withText(this.#draft, field, typed)),
    });
  }

  #keep(draft: Draft): void {
    const isEdited = Object.keys(draft).length > 0;
    this.view.chat.write(this.draftId, isEdited ? JSON.stringify(draft) : undefined);
  }
}

function labelOf({ path, schema }: Field): string {
  const names = path.map(plainName);
  return (schema.title ? names.with(-1, revealHidden(schema.title)) : names).join(" › ");
}

function hintOf({ kind, schema }: Field, text: string, files: FileNames, t: Translate): string {
  // A text field can't show such characters, and what is read must be what runs.
  const revealed = revealHidden(text);
  if (revealed !== text) return t("hiddenCharacters", { text: revealed });
  const perLine = kind.endsWith("-lines") ? t("onePerLine") : undefined;
  const names = kind === "choice" || kind === "several" ? [] : namesIn(text, files);
  return [...names.map(revealHidden), schema.description, perLine].filter(Boolean).join(" · ");
}

function choiceLabel(choice: Json | undefined, t: Translate): string {
  if (choice === undefined) return "—";
  if (typeof choice === "boolean") return t(choice ? "yes" : "no");
  return revealHidden(typeof choice === "string" && choice ? choice : JSON.stringify(choice));
}

function problemText(problem: FieldProblem, mark: DecimalMark, t: Translate): string {
  if (problem.kind === "other") return t("fieldInvalid", { problem: problem.text });
  if (problem.kind === "ambiguous") return t("fieldAmbiguous", problem.readings);
  const values = "limit" in problem ? { limit: writeNumber(problem.limit, mark) } : undefined;
  return t(PROBLEM_TEXTS[problem.kind], values);
}
