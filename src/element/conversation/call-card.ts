import { guard } from "lit/directives/guard.js";
import { html, nothing, type TemplateResult } from "lit/html.js";
import { isObject, type Json } from "../../base/json.js";
import type { CallStatus, CallView } from "../../protocol/call-view.js";
import { type IconName, icon } from "../icons.js";
import type { Translate } from "../strings.js";
import { hasContent, plainName, summarize, valueRows } from "./plain-words.js";

/** How many of its latest calls a script's card lists until it is opened. */
const LISTED_CALLS = 4;

const ICONS: Record<CallStatus, IconName> = {
  pending: "clock",
  "awaiting-approval": "shield",
  running: "spinner",
  success: "check",
  error: "alert",
  cancelled: "ban",
  unknown: "alert",
};

export interface CardProps {
  t: Translate;
  /** What the function's `render` drew. */
  custom: TemplateResult | undefined;
  isExpanded: boolean;
  onToggle(): void;
}

export function callCard(call: CallView, props: CardProps): TemplateResult {
  const { t, custom, isExpanded, onToggle } = props;
  const { functionName: name, status, progress } = call;
  if (custom) return html`<div part="custom-call" data-call=${name}>${custom}</div>`;

  const isBuiltIn = name === "script" || name === "search_docs" || name === "read_docs";
  const count = (call.calls?.length ?? 0) + (call.omittedCalls ?? 0);
  // The approval shows the arguments whole. Beside it, an amount that is cut short would mislead.
  const summary = status !== "awaiting-approval" && summarize(call.arguments);
  const hint = name === "script" ? count > 0 && t("calls", { count }) : summary;
  const title = isBuiltIn ? t(name) : plainName(name);
  const problem = status === "unknown" ? t("unknownHint") : status === "error" && call.error;
  const bar = html`<progress max="100" value=${progress ?? 0} aria-label=${title}></progress>`;
  return html`<div part="call" data-call=${name} data-status=${status}>
    <button class="head" aria-expanded=${isExpanded} title=${name} @click=${onToggle}>
      <span class="badge">${icon(ICONS[status])}</span>
      <span class="label"><b><bdi>${title}</bdi></b>${hint ? html`<bdi class="hint">${hint}</bdi>` : nothing}</span>
      <span class="state">${statusText(call, t)}</span>
      ${icon("chevron")}
    </button>
    ${status === "running" && progress !== undefined ? bar : nothing}
    ${problem ? html`<p class=${isExpanded ? "problem" : "problem short"} dir="auto">${problem}</p>` : nothing}
    ${count ? scriptCalls(call, count, props) : nothing}
    ${isExpanded ? guard([call, t("result")], () => details(call, t)) : nothing}
  </div>`;
}

function statusText({ status, code }: CallView, t: Translate): string {
  return t(code === "declined" ? code : status);
}

function scriptCalls(
  { calls = [] }: CallView,
  count: number,
  { t, isExpanded }: CardProps,
): TemplateResult {
  const listed = isExpanded ? calls : calls.slice(-LISTED_CALLS);
  const more = count - listed.length;
  return html`<ul part="script-calls">
    ${more ? html`<li class="hint">${t("moreCalls", { count: more })}</li>` : nothing}
    ${listed.map(
      (call) => html`<li data-status=${call.status} title=${call.error ?? call.functionName}>
        ${icon(ICONS[call.status])}<bdi>${plainName(call.functionName)}</bdi>
        <bdi class="hint">${summarize(call.arguments)}</bdi>
        <span class=${call.status === "success" ? "unseen" : "state"}>${statusText(call, t)}</span>
      </li>`,
    )}
  </ul>`;
}

function details(call: CallView, t: Translate): TemplateResult {
  const { functionName, arguments: args, result, logs } = call;
  const code = functionName === "script" && isObject(args) && args.code;
  const section = (label: string, content: unknown): TemplateResult =>
    html`<p class="caption">${label}</p><div class="scroll" tabindex="0">${content}</div>`;
  const verbatim = (text: unknown): TemplateResult => html`<p class="value json">${text}</p>`;
  const rows = (label: string, value: Json | undefined): unknown =>
    hasContent(value) ? section(label, valueRows(value)) : nothing;
  return html`<div class="details">
    ${
      code
        ? section(t("script"), verbatim(code))
        : [section(t("function"), verbatim(functionName)), rows(t("arguments"), args)]
    }
    ${logs?.[0] === undefined ? nothing : section(t("logs"), verbatim(logs.join("\n")))}
    ${rows(t("result"), result)}
  </div>`;
}
