import { type CSSResult, css, html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import type { Message } from "../../client/snapshot.js";
import type { StandingAction, UndoableCall } from "../../protocol/message-actions.js";
import type { UndoOptions } from "../../protocol/undo.js";
import type { View } from "../chat-part.js";
import { plainName, summarize } from "../conversation/plain-words.js";
import "../conversation/undo-bar.js";
import type { Translate } from "../strings.js";

/** Says, under an edited message, what the turns that it replaced have left behind, and offers their undos. */
export function standingNote(message: Message, view: View): TemplateResult {
  const { standingActions = [], undoableCalls = [] } = message;
  const { t } = view;
  const items = standingActions.map((action) => countedAction(action, t));
  return html`<div part="standing" class="note">
    ${items.length > 0 ? html`<div><p>${t("stillStands")}</p><ul>${items}</ul></div>` : nothing}
    ${repeat(
      undoableCalls,
      ({ invocationId }) => invocationId,
      (call) => undoableCall(call, view),
    )}
  </div>`;
}

function countedAction({ functionName, effect, count }: StandingAction, t: Translate): unknown {
  const ending = t(effect === "done" ? "countDone" : "countPossiblyDone", { count });
  return html`<li><bdi>${plainName(functionName)}</bdi> · ${ending}</li>`;
}

function undoableCall(call: UndoableCall, { t, chat }: View): TemplateResult {
  const name = call.functionName === "script" ? t("script") : plainName(call.functionName);
  const onUndo = (options: UndoOptions): unknown =>
    chat.binding.use().undo(call.invocationId, options);
  return html`<div class="undoable">
    <p><bdi>${name}</bdi> <span dir="auto">${summarize(call.arguments)}</span></p>
    <pagehand-undo .call=${call} .t=${t} .onUndo=${onUndo}></pagehand-undo>
  </div>`;
}

export const standingStyles: CSSResult = css`
  [part="standing"] { justify-self: end; max-width: 86%; padding: 0 11px; border: 1px solid var(--_border); border-radius: var(--_radius); overflow-wrap: anywhere; }
  [part="standing"] > div { padding-block: 7px; }
  [part="standing"] > div + div { border-top: 1px solid var(--_border); }
  [part="standing"] ul { list-style: none; }
  [part="standing"] :is(li, .undoable > p) > bdi { color: var(--_text); }
  [part="standing"] [part="undo"] { padding: 4px 0 0; border: 0; }
`;
