import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { isObject, type Json } from "../../base/json.js";
import type { CallView } from "../../functions/call-view.js";
import type { UndoOptions, UndoOutcome } from "../../protocol/undo.js";
import { icon } from "../all-icons.js";
import { fetchOnUse } from "../fetch-code.js";
import type { Strings, Translate } from "../strings.js";
import { callEffect, callIcon, callReason, callState, callWarning } from "./call-outcome.js";
import { pastQuestion } from "./past-question.js";
import { hasContent, plainName, summarize, valueRows } from "./plain-words.js";
import { countCalls, scriptCalls, scriptEffects } from "./script-calls.js";

/** The titles of Pagehand's own tools. */
const BUILT_IN = new Map<string, keyof Strings>([
  ["script", "script"],
  ["search_docs", "search_docs"],
  ["read_docs", "read_docs"],
  ["ask_user", "ask_user"],
  ["history:read_result", "readResult"],
  ["readPage", "readPage"],
  ["actOnPage", "actOnPage"],
  ["pointAt", "pointAt"],
  ["call_function", "action"],
]);

export interface CardProps {
  t: Translate;
  /** What the function's `render` drew. */
  custom: TemplateResult | undefined;
  isExpanded: boolean;
  onToggle(): void;
  onUndo(options: UndoOptions): Promise<UndoOutcome>;
}

export function callCard(call: CallView, props: CardProps): TemplateResult {
  const { t, custom, isExpanded, onToggle } = props;
  const { functionName: name, status, progress } = call;
  if (call.question !== undefined && status !== "awaiting-answer") return pastQuestion(call, t);
  const effect = callEffect(call) ?? nothing;
  const count = countCalls(call);
  // A script's tally says exactly which of its calls may have taken effect.
  const warning = count > 0 && status !== "unknown" ? undefined : callWarning(call, t);
  if (custom) {
    return html`<div part="custom-call" data-call=${name} data-effect=${effect}>
      ${custom}${warning ? html`<p class="note">${warning}</p>` : nothing}${undoBar(call, props)}
    </div>`;
  }

  const builtIn = BUILT_IN.get(name);
  const title = builtIn ? t(builtIn) : plainName(name);
  const hint = count > 0 ? t("calls", { count }) : argumentsHint(call);
  const reason = callReason(call, t);
  const bar = html`<progress max="100" value=${progress ?? 0} aria-label=${title}></progress>`;
  return html`<div part="call" data-call=${name} data-status=${status} data-effect=${effect}>
    <button class="head" aria-expanded=${isExpanded} title=${name} @click=${onToggle}>
      <span class="badge">${icon(callIcon(call))}</span>
      <span class="label"><b><bdi>${title}</bdi></b>${hint ? html`<bdi class="hint">${hint}</bdi>` : nothing}</span>
      <span class="state">${callState(call, t)}</span>
      ${icon("chevron")}
    </button>
    ${status === "running" && progress !== undefined ? bar : nothing}
    ${reason ? html`<p class=${isExpanded ? "problem" : "problem short"} dir="auto">${reason}</p>` : nothing}
    ${warning ? html`<p class="problem">${warning}</p>` : nothing}
    ${call.proposed === undefined ? nothing : html`<p class="problem edited">${t("editedByYou")}</p>`}
    ${count > 0 ? [scriptEffects(call, t), scriptCalls(call, isExpanded, t)] : nothing}
    ${isExpanded ? guard([call, t], () => details(call, t)) : nothing}
    ${undoBar(call, props)}
  </div>`;
}

const loadUndoBar = fetchOnUse(() => import("./undo-bar.js"));

/** Its tag is fetched with the first call that can be undone. */
function undoBar(call: CallView, { t, onUndo }: CardProps): unknown {
  if (!call.undo) return nothing;
  loadUndoBar();
  return html`<pagehand-undo .call=${call} .t=${t} .onUndo=${onUndo}></pagehand-undo>`;
}

function argumentsHint(call: CallView): string {
  // The approval shows the arguments whole. Beside it, an amount that is cut short would mislead.
  if (call.functionName === "script" || call.status.startsWith("awaiting-")) return "";
  // An id or a ref means nothing to a user.
  if (["history:read_result", "readPage", "pointAt"].includes(call.functionName)) return "";
  return summarize(call.arguments);
}

function details(call: CallView, t: Translate): TemplateResult {
  const { functionName, arguments: args, result, logs = [], error } = call;
  const code = functionName === "script" && isObject(args) && args.code;
  const section = (label: string, content: unknown): TemplateResult =>
    html`<p class="caption">${label}</p><div class="scroll" tabindex="0">${content}</div>`;
  const verbatim = (label: string, text: unknown): unknown =>
    text ? section(label, html`<p class="value json">${text}</p>`) : nothing;
  const rows = (label: string, value: Json | undefined): unknown =>
    hasContent(value) ? section(label, valueRows(value)) : nothing;
  return html`<div class="details">
    ${code ? verbatim(t("script"), code) : [verbatim(t("function"), functionName), rows(t("arguments"), args)]}
    ${verbatim(t("logs"), logs.join("\n"))}
    ${rows(t("result"), result)}
    ${verbatim(t("technical"), error)}
  </div>`;
}
