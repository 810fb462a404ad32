import { html, nothing, type TemplateResult } from "lit";
import type { Json } from "../../base/json.js";
import type { Question } from "../../client/snapshot.js";
import { icon } from "../all-icons.js";
import { revealHidden } from "../conversation/plain-words.js";
import type { CardState } from "./card.js";
import { questionControls } from "./question-controls.js";

/** A question that waits. A message answers it too. */
export function questionCard(
  question: Question,
  state: CardState,
  onAnswer: (answer: Json) => void,
): TemplateResult {
  const { view, refusal } = state;
  const { t, snapshot } = view;
  const count = snapshot.questions.length;
  const controls = questionControls(question, state, onAnswer);
  return html`<div part="question" role="group" aria-label=${t("ask_user")}>
    <p class="eyebrow">
      ${icon("help")}<b>${t("ask_user")}</b>
      ${count > 1 ? html`<span>${t("approvalCount", { count })}</span>` : nothing}
    </p>
    <div class="scroll" tabindex="0">
      <p class="question"><bdi>${revealHidden(question.question)}</bdi></p>
      ${controls.body}
      <pagehand-more-below .view=${view}></pagehand-more-below>
    </div>
    ${refusal ? html`<p class="refusal" role="alert">${refusal}</p>` : nothing}
    ${controls.footer}
  </div>`;
}
