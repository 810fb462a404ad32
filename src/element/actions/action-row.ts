import { html, nothing, type TemplateResult } from "lit";
import type { Message } from "../../client/snapshot.js";
import type { Feedback } from "../../protocol/message-actions.js";
import { icon } from "../all-icons.js";
import { pathIcon } from "../icons.js";
import { disabledAtFirst } from "../page/disabled-at-first.js";
import type { Translate } from "../strings.js";

const THUMB =
  "M8 11v9H4v-9h4l4-8c2 0 3 1.4 2.6 3.3L14 9h4.5a2 2 0 0 1 2 2.4l-1.4 7A2 2 0 0 1 17 20H8";

const PATHS = {
  copy: "M11 9h7a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2h-7a2 2 0 0 1-2-2v-7a2 2 0 0 1 2-2ZM5 15a2 2 0 0 1-1-2V6a2 2 0 0 1 2-2h7a2 2 0 0 1 2 1",
  again: "M20 4v5h-5M20 9a8.5 8.5 0 1 0 .3 5",
  thumbUp: THUMB,
  thumbDown: THUMB,
  comment: "M6 4h12a2 2 0 0 1 2 2v9a2 2 0 0 1-2 2H9l-5 4V6a2 2 0 0 1 2-2Z",
};

export interface ActionRow {
  t: Translate;
  isLast: boolean;
  isCopied: boolean;
  /** With any change that is still on its way to the server. */
  feedback: Feedback | undefined;
  onCopy(button: HTMLElement): void;
  onEdit(): void;
  onRegenerate(): void;
  onRate(rating: Feedback["rating"]): void;
  onComment(): void;
}

/** The buttons under a message. An answer has none until it has ended. */
export function actionRow(message: Message, row: ActionRow): TemplateResult {
  const { t, isLast, isCopied, feedback } = row;
  const isOfUser = message.role === "user";
  const copy = button({
    part: "copy",
    label: t(isCopied ? "copied" : "copy"),
    picture: isCopied ? icon("check") : picture("copy"),
    onClick: (event) => row.onCopy(event.currentTarget as HTMLElement),
  });
  const edit = button({
    part: "edit",
    label: t("edit"),
    picture: icon("pencil"),
    onClick: row.onEdit,
  });
  const hasEnded = message.status !== "IN_PROGRESS";
  const isAnswer = !isOfUser && (message.status === "DONE" || message.status === "CANCELED");
  const buttons = [
    message.content && hasEnded ? copy : nothing,
    isOfUser ? edit : nothing,
    isAnswer ? answerButtons(row) : nothing,
  ];
  const classes = [isOfUser && "of-user", (feedback || (isLast && !isOfUser)) && "stays"];
  return html`<div part="actions" class=${classes.filter(Boolean).join(" ")} data-for=${message.id}>${buttons}</div>`;
}

function answerButtons({
  t,
  isLast,
  feedback,
  onRate,
  onRegenerate,
  onComment,
}: ActionRow): TemplateResult {
  const thumb = (rating: Feedback["rating"]): TemplateResult =>
    button({
      part: `thumb-${rating}`,
      label: t(rating === "up" ? "goodAnswer" : "badAnswer"),
      picture: picture(rating === "up" ? "thumbUp" : "thumbDown"),
      isPressed: feedback?.rating === rating,
      onClick: () => onRate(rating),
    });
  const regenerate = html`<button class="icon" part="regenerate" aria-label=${t("regenerate")} title=${t("regenerate")}
    ${disabledAtFirst()} @click=${onRegenerate}>${picture("again")}</button>`;
  const comment = button({
    part: "add-comment",
    label: t("addComment"),
    picture: picture("comment"),
    onClick: onComment,
  });
  return html`${thumb("up")}${thumb("down")}${isLast ? regenerate : nothing}${feedback ? comment : nothing}`;
}

interface Button {
  part: string;
  label: string;
  picture: TemplateResult;
  isPressed?: boolean;
  onClick(event: Event): void;
}

function button({ part, label, picture, isPressed, onClick }: Button): TemplateResult {
  return html`<button class="icon" part=${part} aria-label=${label} title=${label}
    aria-pressed=${isPressed ?? nothing} @click=${onClick}>${picture}</button>`;
}

function picture(name: keyof typeof PATHS): TemplateResult {
  return pathIcon(name, PATHS[name]);
}
