import { html, nothing, type TemplateResult } from "lit";
import { isObject } from "../../base/json.js";
import type { Approval } from "../../client/snapshot.js";
import { fieldProblem } from "../../form/field-problem.js";
import { type Draft, formValues, textOf } from "../../form/values.js";
import { canonical } from "../../schema/find-problems.js";
import type { View } from "../chat-part.js";
import { draftId } from "../conversation/form-drafts.js";
import { hasContent, plainName, revealHidden, valueRows } from "../conversation/plain-words.js";
import { fileNames, withFileNames } from "../files/file-names.js";
import { type ApprovalAnswer, approvalFrame } from "./approval-frame.js";
import { type CardState, formIn } from "./card.js";
import { chatFields } from "./chat-fields.js";

/** Whether there is anything to edit. */
function hasFields({ arguments: args, parameters }: Approval): boolean {
  if (!parameters || !isObject(args)) return false;
  return hasContent(args) || Object.keys(parameters.properties ?? {}).length > 0;
}

/** Whether what is typed into the form differs from the arguments that the call is asked about with. */
function differs({ invocationId, arguments: args, parameters }: Approval, view: View): boolean {
  const typed = view.chat.writing[draftId(invocationId)];
  if (typed === undefined || !parameters || !isObject(args)) return false;
  const draft: Draft = JSON.parse(typed);
  const fields = chatFields(parameters, args, draft, view);
  const touched = fields.filter((field) => textOf(field, draft) !== textOf(field, {}));
  if (touched.some((field) => fieldProblem(field, draft))) return true;
  return canonical(formValues(fields, args, draft)) !== canonical(args);
}

/** Asks about one call. It shows the arguments whole, and nothing that the app drew. */
export function approvalCard(
  approval: Approval,
  { view, refusal }: CardState,
  onAnswer: (answer: ApprovalAnswer) => void,
): TemplateResult {
  const { invocationId, functionName, arguments: args, description, scriptId, changed } = approval;
  const { chat, snapshot, t } = view;
  const hasForm = hasFields(approval);
  const isEdited = hasForm && differs(approval, view);
  const isOwn = isEdited || approval.proposed !== undefined;
  const problem = isOwn ? (refusal ?? approval.problems?.join("; ")) : undefined;
  // The function's question would mislead beside other arguments, so an edit gets its own next.
  const question = isEdited ? undefined : approval.question;
  const asked = question
    ? revealHidden(question)
    : t(isOwn ? "editedQuestion" : "question", { name: plainName(functionName) });
  const approveLabel = t(isEdited && approval.question ? "reviewChanges" : "approve");

  function onPress(approved: boolean, forScript: boolean, event: Event): void {
    if (!approved || !isEdited) {
      onAnswer({ approved, forScript });
      return;
    }
    const edited = formIn(event)?.submit();
    if (edited) onAnswer({ approved, forScript, arguments: edited, confirm: true });
  }
  const form = html`<pagehand-form folds .view=${view} .draftId=${draftId(invocationId)}
    .schema=${approval.parameters} .values=${args}></pagehand-form>`;
  const named = withFileNames(approval, fileNames(snapshot.messages)).arguments;
  const rows = hasContent(args) ? html`<div class="arguments">${valueRows(named)}</div>` : nothing;
  const revert = html`<button class="revert" part="revert"
    @click=${() => chat.write(draftId(invocationId), undefined)}>${t("revert")}</button>`;

  const body = html`<p class="question"><bdi>${asked}</bdi></p>
    ${!approval.question && description ? html`<p class="note"><bdi>${description}</bdi></p>` : nothing}
    ${hasForm ? form : rows}
    ${isEdited ? revert : nothing}`;
  const footer = html`${problem ? html`<p class="refusal" role="alert">${t("editRefused", { problem })}</p>` : nothing}
    ${scriptId ? html`<label class="for-script"><input type="checkbox">${t("forScript")}</label>` : nothing}`;
  return approvalFrame({ functionName, changed, body, footer, approveLabel, onPress }, view);
}
