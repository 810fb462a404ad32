import { html, nothing, type TemplateResult } from "lit";
import { isObject, type Json } from "../../base/json.js";
import type { Question } from "../../client/snapshot.js";
import type { CallView } from "../../functions/call-view.js";
import { icon } from "../icons.js";
import type { Translate } from "../strings.js";
import type { CardState } from "./card-form.js";
import { plainName, revealHidden } from "./plain-words.js";

/** A question that waits. A message answers it too, so it works before its controls have loaded. */
export function questionCard(
  question: Question,
  state: CardState,
  onAnswer: (answer: Json) => void,
): TemplateResult {
  const { view, asking, refusal } = state;
  const { t, snapshot } = view;
  const count = snapshot.questions.length;
  const controls = asking?.questionControls(question, state, onAnswer);
  return html`<div part="question" role="group" aria-label=${t("ask_user")}>
    <p class="eyebrow">
      ${icon("help")}<b>${t("ask_user")}</b>
      ${count > 1 ? html`<span>${t("approvalCount", { count })}</span>` : nothing}
    </p>
    <div class="scroll" tabindex="0">
      <p class="question"><bdi>${revealHidden(question.question)}</bdi></p>
      ${controls?.body}
    </div>
    ${refusal ? html`<p class="refusal" role="alert">${refusal}</p>` : nothing}
    ${controls?.footer}
  </div>`;
}

/** In the conversation, a question that no longer waits reads like a message and its reply. */
export function pastQuestion({ question = "", result }: CallView, t: Translate): TemplateResult {
  const answer = isObject(result) ? result.answer : undefined;
  const reply =
    answer === undefined
      ? html`<p class="note">${t("notAnswered")}</p>`
      : html`<div class="mine">
          <span class="unseen">${t("you")}:</span>
          <p part="message user-message answer-message" dir="auto">${inWords(answer, t)}</p>
        </div>`;
  return html`<p part="asked" dir="auto">${revealHidden(question)}</p>${reply}`;
}

function inWords(answer: Json, t: Translate): string {
  if (typeof answer === "boolean") return t(answer ? "yes" : "no");
  if (Array.isArray(answer)) return answer.map((item) => inWords(item, t)).join(", ");
  if (!isObject(answer)) return String(answer);
  const rows = Object.entries(answer).map(
    ([name, value]) => `${plainName(name)}: ${inWords(value, t)}`,
  );
  return rows.join("\n") || "—";
}
