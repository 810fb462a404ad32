import { html, nothing, type TemplateResult } from "lit";
import type { Approval } from "../../client/snapshot.js";
import { icon } from "../icons.js";
import { disabledAtFirst } from "../page/second-presses.js";
import type { Translate } from "../strings.js";
import { hasContent, plainName, revealHidden, valueRows } from "./plain-words.js";

/** Asks about one call. It shows the arguments whole, and nothing that the app drew. */
export function approvalCard(
  { functionName, arguments: args, question, description, scriptId, changed }: Approval,
  count: number,
  t: Translate,
  onAnswer: (approved: boolean, forScript: boolean) => void,
): TemplateResult {
  const answer = (approved: boolean) => (event: MouseEvent) => {
    const card = (event.target as Element).closest("[part=approval]");
    onAnswer(approved, card?.querySelector("input")?.checked ?? false);
  };
  const asked = question
    ? revealHidden(question)
    : t("question", { name: plainName(functionName) });
  return html`<div part="approval" role="group" aria-label=${t("approval")}>
    <p class="eyebrow">
      ${icon("shield")}<b>${t("approval")}</b>
      ${count > 1 ? html`<span>${t("approvalCount", { count })}</span>` : nothing}
      <code>${functionName}</code>
    </p>
    ${changed ? html`<p class="changed">${t("changed")}</p>` : nothing}
    <div class="scroll" tabindex="0">
      <p class="question"><bdi>${asked}</bdi></p>
      ${!question && description ? html`<p class="note"><bdi>${description}</bdi></p>` : nothing}
      ${hasContent(args) ? html`<div class="arguments">${valueRows(args)}</div>` : nothing}
    </div>
    ${scriptId ? html`<label><input type="checkbox">${t("forScript")}</label>` : nothing}
    <div class="answers">
      <button class="plain" part="decline" ${disabledAtFirst()} @click=${answer(false)}>${t("decline")}</button>
      <button class="plain primary" part="approve" ${disabledAtFirst()} @click=${answer(true)}>${t("approve")}</button>
    </div>
  </div>`;
}
