import { html, nothing, type TemplateResult } from "lit";
import type { Approval } from "../../client/snapshot.js";
import type { PageActionName, PageActions, PageActionView } from "../../functions/page-actions.js";
import { revealHidden } from "../conversation/plain-words.js";
import type { Strings, Translate } from "../strings.js";
import { type ApprovalAnswer, approvalFrame } from "./approval-frame.js";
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
  const { t } = view;
  const canCoverTurn = !alwaysAsks && conversationId !== undefined;
  const forTurnBox = html`<label class="for-turn"><input type="checkbox">${t("forTurn")}</label>`;
  return approvalFrame(
    {
      className: "on-page",
      changed,
      body: question(actions, t),
      footer: canCoverTurn ? forTurnBox : nothing,
      approveLabel: t("approve"),
      onPress: (approved, forTurn) => onAnswer({ approved, forTurn }),
    },
    view,
  );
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
