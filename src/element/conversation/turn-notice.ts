import { html, nothing, type TemplateResult } from "lit";
import { type IconName, icon } from "../all-icons.js";
import type { View } from "../chat-part.js";
import { disabledAtFirst } from "../page/disabled-at-first.js";

/** Says why a turn isn't moving on here: it is another tab's, or the answer is slow to come. */
export function turnNotice({ chat, snapshot, t }: View): unknown {
  const { elsewhere, notice, offline, messages } = snapshot;
  if (elsewhere === "closed") {
    const onClick = (): void => chat.act((client) => client.continueHere());
    const button = html`<button class="plain" part="continue" ${disabledAtFirst()} @click=${onClick}>${t("continueHere")}</button>`;
    return line("alert", t("tabClosed"), button);
  }
  if (elsewhere === "working") {
    const parts = messages.findLast(({ status }) => status === "IN_PROGRESS")?.parts ?? [];
    const statuses = parts.map((part) => part.type === "call" && part.call.status);
    if (statuses.includes("awaiting-answer")) return line("help", t("answerElsewhere"));
    if (statuses.includes("awaiting-approval")) return line("shield", t("approvalElsewhere"));
    return line("spinner", t("elsewhere"));
  }
  return notice && !offline ? line("clock", t(notice)) : nothing;
}

function line(name: IconName, text: string, button: unknown = nothing): TemplateResult {
  return html`<div part="notice">${icon(name)}<p>${text}</p>${button}</div>`;
}
