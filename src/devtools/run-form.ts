import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { createRef, ref } from "lit/directives/ref.js";
import { isObject, type Json, type JsonObject } from "../base/json.js";
import { toError } from "../base/to-error.js";
import { exampleValue } from "../catalog/example-value.js";
import { rulesOf } from "../catalog/schema-facts.js";
import type { AgentClient } from "../client/agent-client.js";
import { parseJson } from "../form/control-text.js";
import { type Field, formFields } from "../form/fields.js";
import { renderField } from "../form/render-field.js";
import { type Draft, formValues, textOf, withText } from "../form/values.js";
import type { FunctionDeclaration } from "../protocol/catalog.js";
import { failed, type Outcome } from "../protocol/outcome.js";
import { icon, jsonBlock, statusChip, textBlock } from "./fragments.js";

/** Runs one function by hand. It starts with the example from the function's docs. */
export class RunForm {
  readonly #client: AgentClient;
  readonly #fn: FunctionDeclaration;
  readonly #update: () => void;
  readonly #outcome = createRef();
  #fields: Field[] = [];
  /** What the form was filled with, and what has been typed over that. */
  #values: JsonObject = {};
  #draft: Draft = {};
  /** The arguments, while they are edited as one text. */
  #json: string | undefined;
  #running: AbortController | undefined;
  #last: Outcome | undefined;

  constructor(client: AgentClient, fn: FunctionDeclaration, update: () => void) {
    this.#client = client;
    this.#fn = fn;
    this.#update = update;
    const { parameters } = fn;
    const example = exampleValue({ type: "object", ...parameters }, fn.examples, "required");
    const values = isObject(example.value) ? example.value : {};
    this.#fill(values);
    // A form has no way to show a choice between sets of parameters.
    if (parameters.anyOf ?? parameters.oneOf ?? parameters.allOf)
      this.#json = JSON.stringify(values, undefined, 2);
  }

  get isRunning(): boolean {
    return this.#running !== undefined;
  }

  cancel(): void {
    this.#running?.abort();
  }

  render(): TemplateResult {
    const submit = (event: Event): void => {
      event.preventDefault();
      if (!this.#running) this.#run();
    };
    const cancel = html`<button type="button" class="button" @click=${() => this.cancel()}>Cancel</button>`;
    return html`<form novalidate @submit=${submit} @keydown=${submitOnEnter}>
      ${this.#json === undefined ? this.#renderFields() : this.#renderJson(this.#json)}
      <div class="actions">
        <button class="button primary" id="run" aria-disabled=${this.isRunning}>${icon("play")}Run</button>
        ${this.#running ? cancel : nothing}
        <button type="button" class="button quiet" @click=${() => this.#switchEditor()}>
          ${this.#json === undefined ? "Edit as JSON" : "Edit as a form"}
        </button>
      </div>
      <div class="outcome" role="status" tabindex="-1" ${ref(this.#outcome)}>${this.#renderOutcome()}</div>
    </form>`;
  }

  #fill(values: JsonObject): void {
    this.#fields = formFields(this.#fn.parameters, values, { technical: true });
    this.#values = values;
    this.#draft = {};
  }

  #renderFields(): unknown {
    if (this.#fields.length === 0) return html`<p class="muted">It declares no parameters.</p>`;
    return this.#fields.map((field, index) => {
      const rules = rulesOf(field.schema, String).join(", ");
      return renderField(field, {
        id: `field-${index}`,
        text: textOf(field, this.#draft),
        label: field.path.join(".") || '""',
        note: `${typeLabel(field)}${field.required ? ", required" : ""}`,
        hint: [field.schema.description, rules].filter(Boolean).join(" · "),
        choiceLabel,
        onInput: (text) => {
          this.#draft = withText(this.#draft, field, text);
          this.#update();
        },
      });
    });
  }

  #renderJson(text: string): TemplateResult {
    const onInput = (event: Event): void => {
      this.#json = (event.target as HTMLTextAreaElement).value;
    };
    return html`<div class="form-field">
      <div class="form-label"><label for="json">Arguments</label><span>JSON</span></div>
      <textarea id="json" rows="7" spellcheck="false" .value=${live(text)} @input=${onInput}></textarea>
    </div>`;
  }

  #renderOutcome(): unknown {
    if (this.#running) return html`<div class="summary">${statusChip("running")}</div>`;
    if (!this.#last) return nothing;
    const outcome = this.#last;
    return html`<div class="summary">${statusChip(outcome.status)}<span>${outcome.code}</span></div>
      ${outcome.status === "success" ? jsonBlock(outcome.result) : textBlock(outcome.error)}`;
  }

  #arguments(): Json {
    if (this.#json === undefined) return formValues(this.#fields, this.#values, this.#draft);
    try {
      return parseJson(this.#json);
    } catch (cause) {
      throw new Error(`Invalid JSON in the arguments: ${toError(cause).message}`, { cause });
    }
  }

  #switchEditor(): void {
    try {
      const values = this.#arguments();
      if (!isObject(values)) throw new Error("Only an object can be edited as a form.");
      this.#fill(values);
      this.#json = this.#json === undefined ? JSON.stringify(values, undefined, 2) : undefined;
    } catch (error) {
      this.#last = failed("invalid_json", toError(error).message);
    }
    this.#update();
  }

  async #run(): Promise<void> {
    try {
      const args = this.#arguments();
      this.#running = new AbortController();
      this.#update();
      const { signal } = this.#running;
      this.#last = await this.#client.callFunction(this.#fn.name, args, { signal });
    } catch (error) {
      this.#last = failed("not_run", toError(error).message);
    }
    this.#running = undefined;
    this.#update();
    this.#outcome.value?.scrollIntoView({ block: "nearest" });
  }
}

/** As in a one-line field. JSON needs its line breaks, and elsewhere Shift+Enter makes one. */
function submitOnEnter(event: KeyboardEvent): void {
  const control = event.target as HTMLTextAreaElement;
  const isText = control.matches(':is([data-kind="text"], [data-kind="mixed"]) textarea');
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || !isText) return;
  event.preventDefault();
  control.form?.requestSubmit();
}

function typeLabel({ types, kind }: Field): string {
  if (types.length === 0) return "JSON";
  const label = types.join(" or ");
  return kind === "json" && types.includes("string") ? `${label}, as JSON` : label;
}

function choiceLabel(choice: Json | undefined): string {
  if (choice === undefined) return "(not set)";
  return typeof choice === "string" && choice ? choice : JSON.stringify(choice);
}
