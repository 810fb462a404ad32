import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { createRef, ref } from "lit/directives/ref.js";
import { isObject, type Json } from "../base/json.js";
import { toError } from "../base/to-error.js";
import { exampleValue } from "../catalog/example-value.js";
import type { AgentClient } from "../client/agent-client.js";
import type { FunctionDeclaration } from "../protocol/catalog.js";
import { failed, type Outcome } from "../protocol/outcome.js";
import { type Field, formFields, formValues, parseJson } from "./form-fields.js";
import { icon, jsonBlock, statusChip, textBlock } from "./fragments.js";

/** Runs one function by hand. It starts with the example from the function's docs. */
export class RunForm {
  readonly #client: AgentClient;
  readonly #fn: FunctionDeclaration;
  readonly #update: () => void;
  readonly #outcome = createRef();
  #fields: Field[];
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
    this.#fields = formFields(parameters, values);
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
    return html`<form novalidate @submit=${submit}>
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

  #renderFields(): unknown {
    if (this.#fields.length === 0) return html`<p class="muted">It declares no parameters.</p>`;
    return this.#fields.map(
      (field, index) => html`<div class="field">
        <div class="label"><label for="field-${index}">${field.name || '""'}</label>
          <span>${typeLabel(field)}${field.required ? ", required" : ""}</span></div>
        ${control(field, index)}
        <p id="hint-${index}" ?hidden=${!field.hint}>${field.hint}</p>
      </div>`,
    );
  }

  #renderJson(text: string): TemplateResult {
    const onInput = (event: Event): void => {
      this.#json = (event.target as HTMLTextAreaElement).value;
    };
    return html`<div class="field">
      <div class="label"><label for="json">Arguments</label><span>JSON</span></div>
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
    return this.#json === undefined
      ? formValues(this.#fields)
      : parseJson(this.#json, "the arguments");
  }

  #switchEditor(): void {
    try {
      const values = this.#arguments();
      if (!isObject(values)) throw new Error("Only an object can be edited as a form.");
      this.#fields = formFields(this.#fn.parameters, values);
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

function typeLabel({ types, input }: Field): string {
  if (types.length === 0) return "JSON";
  const label = types.join(" or ");
  return input === "json" && types.includes("string") ? `${label}, as JSON` : label;
}

function control(field: Field, index: number): TemplateResult {
  const id = `field-${index}`;
  const hint = `hint-${index}`;
  const onInput = (event: Event): void => {
    field.text = (event.target as HTMLInputElement).value;
  };
  if (field.input === "choice") {
    const options = field.choices.map((choice) => {
      const value = JSON.stringify(choice);
      const label = typeof choice === "string" && choice ? choice : value;
      return html`<option value=${value} .selected=${live(value === field.text)}>${label}</option>`;
    });
    return html`<select id=${id} aria-describedby=${hint} @input=${onInput}>
      <option value="" .selected=${live(!field.text)}>(not set)</option>${options}</select>`;
  }
  if (field.input === "json") {
    return html`<textarea id=${id} aria-describedby=${hint} rows="3" spellcheck="false"
      .value=${live(field.text)} @input=${onInput}></textarea>`;
  }
  return html`<input id=${id} aria-describedby=${hint} autocomplete="off" spellcheck="false"
    inputmode=${field.input === "number" ? "decimal" : "text"} .value=${live(field.text)} @input=${onInput}>`;
}
