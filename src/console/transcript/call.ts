import { html, nothing, type TemplateResult } from "lit";
import type { Json } from "../../base/json.js";
import { callCard } from "../../element/conversation/call-card.js";
import { callState } from "../../element/conversation/call-outcome.js";
import { revealHidden } from "../../element/conversation/plain-words.js";
import type { Translate } from "../../element/strings.js";
import type { CallView } from "../../functions/call-view.js";
import type { CallDetails } from "../../protocol/console.js";
import type { UndoStatus } from "../../protocol/undo.js";
import { formatClock, formatDuration } from "../format.js";
import { icon } from "../parts/icons.js";
import { pill, type Tone } from "../parts/labels.js";

export interface CallProps {
  t: Translate;
  details: CallDetails | undefined;
  isExpanded: boolean;
  onToggle(): void;
}

const APPROVALS: Record<NonNullable<CallDetails["approval"]>, [Tone, string]> = {
  unanswered: ["warning", "Asked, and not answered"],
  waiting: ["warning", "Waits for approval"],
  approved: ["good", "Approved"],
  edited: ["good", "Approved with changes"],
  declined: ["warning", "Declined"],
};

const UNDOS: Record<UndoStatus, string | undefined> = {
  available: undefined,
  running: "Being undone",
  undone: "Undone",
  "partly-undone": "Partly undone",
  failed: "Undo failed",
  unknown: "Possibly undone",
};

/** The card that the user saw, and under it what only the owner sees. */
export function inspectedCall(call: CallView, props: CallProps): TemplateResult {
  const { t, details, isExpanded, onToggle } = props;
  // Without `undo` the card has no button for it, so nothing here can change the app.
  const card = callCard(
    { ...call, undo: undefined },
    { t, isExpanded, onToggle, custom: undefined, onUndo: async () => ({ status: "cancelled" }) },
  );
  return html`<div class="inspected">
    ${card}
    <p class="facts">${facts(call, details)}</p>
    ${isExpanded ? hiddenFromUser(call, details, t) : nothing}
  </div>`;
}

function facts(call: CallView, details: CallDetails | undefined): unknown[] {
  const { runsOn, calledAt, durationMs, approval, approvalQuestion } = details ?? {};
  const undo = call.undo && UNDOS[call.undo.status];
  const timing = [
    runsOn && `on the ${runsOn}`,
    calledAt && `at ${formatClock(calledAt)}`,
    durationMs !== undefined && `took ${formatDuration(durationMs)}`,
  ];
  return [
    html`<code dir="auto">${revealHidden(call.functionName)}</code>`,
    html`<span>${timing.filter(Boolean).join(" · ")}</span>`,
    call.code && call.code !== "declined" ? pill("bad", html`<code>${call.code}</code>`) : nothing,
    approval ? pill(APPROVALS[approval][0], icon("shield"), APPROVALS[approval][1]) : nothing,
    approvalQuestion ? html`<q dir="auto">${revealHidden(approvalQuestion)}</q>` : nothing,
    undo ? pill("warning", undo) : nothing,
  ];
}

function hiddenFromUser(call: CallView, details: CallDetails | undefined, t: Translate): unknown[] {
  const { proposed, calls = [] } = call;
  const scriptCall = (inner: CallView): TemplateResult => html`<li>
    <code>${revealHidden(`${inner.functionName}(${JSON.stringify(inner.arguments)})`)}</code>
    <span class="note" dir="auto">${[callState(inner, t), inner.code, inner.error].filter(Boolean).join(" · ")}</span>
  </li>`;
  return [
    exactly("The model's arguments, before the user's changes", proposed),
    exactly("What the model was told in place of the result", details?.modelOutput),
    calls.length > 0
      ? block("The script's calls in full", html`<ol>${calls.map(scriptCall)}</ol>`)
      : nothing,
  ];
}

function exactly(caption: string, value: Json | undefined): unknown {
  if (value === undefined) return nothing;
  const text = revealHidden(JSON.stringify(value, null, 2));
  return block(caption, html`<p class="value json">${text}</p>`);
}

/** Under its caption, and scrolling if it is long. */
export function block(caption: unknown, content: unknown): TemplateResult {
  return html`<div class="block">
    <p class="caption">${caption}</p>
    <div class="scroll" tabindex="0">${content}</div>
  </div>`;
}
