import { html, nothing, type TemplateResult } from "lit";
import type { View } from "../chat-part.js";
import { icon, iconButton } from "../icons.js";
import { backgroundActivity } from "../snapshot-facts.js";

const HISTORY_LABELS = {
  working: "historyWorking",
  "awaiting-approval": "historyApproval",
} as const;

export function header({ chat, snapshot, t, title }: View): TemplateResult {
  const showsHistory = chat.screen === "history";
  const activity = backgroundActivity(snapshot);
  const avatar = html`<span part="avatar">${icon("spark")}</span>`;
  const back = iconButton({
    icon: icon("back"),
    part: "back",
    label: t("back"),
    onClick: () => chat.show("chat"),
  });
  const newChat = iconButton({
    icon: icon("plus"),
    part: "new",
    label: t("newChat"),
    onClick: () => chat.act((client) => client.newConversation()),
  });
  const history = iconButton({
    icon: icon("clock"),
    part: "history",
    label: t(activity ? HISTORY_LABELS[activity] : "history"),
    activity,
    onClick: () => chat.show("history"),
  });
  const close = iconButton({
    icon: icon("close"),
    part: "close",
    label: t("close"),
    onClick: () => chat.host.toggle(false),
  });
  return html`<div part="header">
    ${showsHistory ? back : avatar}
    <h2 part="title">${showsHistory ? t("history") : title}</h2>
    <slot name="actions"></slot>
    ${newChat}${showsHistory ? nothing : history}${chat.host.inline ? nothing : close}
  </div>`;
}
