import { html, nothing, type TemplateResult } from "lit";
import type { Approval } from "../../client/snapshot.js";
import type { PageActionName, PageActions, PageActionView } from "../../functions/page-actions.js";
import { icon } from "../all-icons.js";
import { revealHidden } from "../conversation/plain-words.js";
import { disabledAtFirst } from "../page/disabled-at-first.js";
import type { Strings, Translate } from "../strings.js";
import type { ApprovalAnswer } from "./approval-card.js";
import type { CardState } from "./card.js";

const WORDING: Record<PageActionName, keyof Strings> = {
  click: "pageClick",
  fill: "pageFill",
  select: "pageSelect",
  check: "pageCheck",
  uncheck: "pageUncheck",
  press: "pagePress",
  hover: "pageHover",
  scroll: "pageScroll",
  drag: "pageDrag",
};

/** Asks about a call of `actOnPage`. Its refs mean nothing to a user, so the actions are named. */
export function pageActionsCard(
  { changed, conversationId }: Approval,
  { actions, alwaysAsks }: PageActions,
  { view }: CardState,
  onAnswer: (answer: ApprovalAnswer) => void,
): TemplateResult {
  const { snapshot, t } = view;
  const count = snapshot.approvals.length;
  const canCoverTurn = !alwaysAsks && conversationId !== undefined;
  const answer = (approved: boolean) => (event: MouseEvent) => {
    const card = (event.target as Element).closest("[part=approval]");
    const forTurn = card?.querySelector<HTMLInputElement>(".for-turn input")?.checked ?? false;
    onAnswer({ approved, forTurn });
  };

  return html`<div part="approval" class="on-page" role="group" aria-label=${t("approval")}>
    <p class="eyebrow">
      ${icon("shield")}<b>${t("approval")}</b>
      ${count > 1 ? html`<span>${t("approvalCount", { count })}</span>` : nothing}
    </p>
    ${changed ? html`<p class="changed">${t("changed")}</p>` : nothing}
    <div class="scroll" tabindex="0">
      ${question(actions, t)}
      <pagehand-more-below .view=${view}></pagehand-more-below>
    </div>
    ${canCoverTurn ? html`<label class="for-turn"><input type="checkbox">${t("forTurn")}</label>` : nothing}
    <div class="answers">
      <button class="plain" part="decline" ${disabledAtFirst()} @click=${answer(false)}>${t("decline")}</button>
      <button class="plain primary" part="approve" ${disabledAtFirst()} @click=${answer(true)}>${t("approve")}</button>
    </div>
  </div>`;
}

function question(actions: PageActionView[], t: Translate): TemplateResult {
  const [only] = actions;
  if (only && actions.length === 1) {
    const asked = t("pageQuestion", { action: wordingOf(only, t) });
    return html`<p class="question">${fillIn(asked, namesIn(only, t))}</p>${remarks(only, t)}`;
  }
  const item = (action: PageActionView): TemplateResult =>
    html`<li>${fillIn(wordingOf(action, t), namesIn(action, t))}${remarks(action, t)}</li>`;
  return html`<p class="question">${t("pageQuestionMany")}</p>
    <ol class="page-actions">${actions.map(item)}</ol>`;
}

/** Its words in braces are still to be filled in. */
function wordingOf({ action, value }: PageActionView, t: Translate): string {
  if (action === "click" && value === "double") return t("pageDoubleClick");
  if (action === "click" && value === "right") return t("pageRightClick");
  return t(action === "fill" && value === "" ? "pageClear" : WORDING[action]);
}

function namesIn({ name, value = "", to }: PageActionView, t: Translate): Record<string, string> {
  return { name: name || t("pageUnnamed"), value, to: to || t("pageUnnamed") };
}

/** Each value keeps its own direction. In an Arabic sentence, "5 Mill Lane" would be reordered. */
function fillIn(wording: string, values: Record<string, string>): unknown[] {
  return wording.split(/{(\w+)}/).map((piece, index) => {
    const isPlaceholder = index % 2 === 1;
    return isPlaceholder ? html`<bdi>${revealHidden(values[piece] ?? "")}</bdi>` : piece;
  });
}

function remarks({ row, triggers, leadsTo }: PageActionView, t: Translate): unknown[] {
  const remark = (style: string, key: keyof Strings, name: string | undefined): unknown =>
    name ? html`<p class=${style}>${fillIn(t(key), { name })}</p>` : nothing;
  return [
    remark("note", "pageRow", row),
    remark("changed", "pageTriggers", triggers),
    remark("changed", "pageLeadsTo", leadsTo),
  ];
}
