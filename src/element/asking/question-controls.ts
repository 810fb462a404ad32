import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Json, JsonObject } from "../../base/json.js";
import type { Question } from "../../client/snapshot.js";
import type { JsonSchema } from "../../protocol/catalog.js";
import { draftId } from "../conversation/form-drafts.js";
import { revealHidden } from "../conversation/plain-words.js";
import { disabledAtFirst } from "../page/disabled-at-first.js";
import { type CardState, formIn } from "./card.js";

/** How a question is answered other than by a message: buttons for one choice, and else a form. */
export function questionControls(
  question: Question,
  state: CardState,
  onAnswer: (answer: Json) => void,
): { body: unknown; footer: unknown } {
  const { invocationId, choices, multiple, fields } = question;
  const { view } = state;
  if (choices && !multiple) return { body: choiceButtons(choices, onAnswer), footer: nothing };
  if (!choices && !fields) return { body: nothing, footer: nothing };

  const schema = (): JsonSchema => fields ?? severalOf(choices ?? [], view.t("pickSeveral"));
  const submit = (event: Event): void => {
    const values = formIn(event)?.submit();
    if (values) onAnswer(fields ? values : (values.picked as Json));
  };
  return {
    body: html`<pagehand-form .view=${view} .draftId=${draftId(invocationId)}
      .schema=${guard([question, view.t], schema)}
      .values=${guard([question], () => defaultsOf(fields))}></pagehand-form>`,
    footer: html`<div class="answers">
      <button class="plain primary" part="answer" ${disabledAtFirst()} @click=${submit}>${view.t("answer")}</button>
    </div>`,
  };
}

function choiceButtons(choices: string[], onAnswer: (choice: string) => void): TemplateResult {
  const button = (choice: string): TemplateResult =>
    html`<button class="plain" part="choice" ${disabledAtFirst()} @click=${() => onAnswer(choice)}><bdi>${revealHidden(choice)}</bdi></button>`;
  return html`<div class="choices">${choices.map(button)}</div>`;
}

function severalOf(choices: string[], title: string): JsonSchema {
  const picked: JsonSchema = { type: "array", title, items: { enum: choices } };
  return { properties: { picked }, required: ["picked"] };
}

function defaultsOf(schema: JsonSchema | undefined): JsonObject {
  const entries = Object.entries(schema?.properties ?? {}).flatMap(([name, field]) =>
    typeof field === "object" && field.default !== undefined ? [[name, field.default]] : [],
  );
  return Object.fromEntries(entries);
}
