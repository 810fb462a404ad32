import { html, type TemplateResult } from "lit";
import { isObject, type Json } from "../../base/json.js";
import type { CallView } from "../../functions/call-view.js";
import type { Translate } from "../strings.js";
import { plainName, revealHidden } from "./plain-words.js";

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
