import { html, nothing, type TemplateResult } from "lit";
import type { Json } from "../../base/json.js";
import { icon } from "../all-icons.js";
import type { View } from "../chat-part.js";
import { disabledAtFirst } from "../page/disabled-at-first.js";

export interface ApprovalAnswer {
  approved: boolean;
  forScript?: boolean;
  forTurn?: boolean;
  arguments?: Json;
  confirm?: boolean;
}

export interface ApprovalFrame {
  className?: string;
  /** Shown in the heading. */
  functionName?: string;
  changed: boolean | undefined;
  /** What is asked about. It scrolls if it is long. */
  body: TemplateResult;
  /** What stays in view between the body and the buttons. */
  footer: unknown;
  approveLabel: string;
  /** `isTicked` is the footer's checkbox, if it has one. */
  onPress(approved: boolean, isTicked: boolean, event: Event): void;
}

/** What every approval's card has: its heading, and the buttons that answer it. */
export function approvalFrame(frame: ApprovalFrame, view: View): TemplateResult {
  const { className, functionName, changed, body, footer, approveLabel } = frame;
  const { snapshot, t } = view;
  const count = snapshot.approvals.length;
  const press = (approved: boolean) => (event: Event) => {
    const card = (event.target as Element).closest("[part=approval]");
    const checkbox = card?.querySelector<HTMLInputElement>(":scope > label > input");
    frame.onPress(approved, checkbox?.checked ?? false, event);
  };
  return html`<div part="approval" class=${className ?? nothing} role="group" aria-label=${t("approval")}>
    <p class="eyebrow">
      ${icon("shield")}<b>${t("approval")}</b>
      ${count > 1 ? html`<span>${t("approvalCount", { count })}</span>` : nothing}
      ${functionName ? html`<code>${functionName}</code>` : nothing}
    </p>
    ${changed ? html`<p class="changed">${t("changed")}</p>` : nothing}
    <div class="scroll" tabindex="0">
      ${body}
      <pagehand-more-below .view=${view}></pagehand-more-below>
    </div>
    ${footer}
    <div class="answers">
      <button class="plain" part="decline" ${disabledAtFirst()} @click=${press(false)}>${t("decline")}</button>
      <button class="plain primary" part="approve" ${disabledAtFirst()} @click=${press(true)}>${approveLabel}</button>
    </div>
  </div>`;
}
