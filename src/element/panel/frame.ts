import { html, nothing, type TemplateResult } from "lit";
import type { View } from "../chat-part.js";
import { icon } from "../icons.js";
import type { LazyParts, PartName } from "../lazy-parts.js";
import { isComposing } from "../page/keys.js";
import type { Layer } from "../page/layer.js";
import { coversPage } from "../page/phone.js";
import { backgroundActivity, header } from "./header.js";
import { type Welcome, welcome } from "./welcome.js";

export interface Frame extends Welcome {
  parts: LazyParts;
  layer: Layer;
}

/** All that `<rtc-agent>` draws: a launcher with a floating panel, or a panel in the page's flow. */
export function frame(view: View, props: Frame): TemplateResult {
  const { host } = view.chat;
  const onKeyDown = (event: KeyboardEvent): void => onEscape(event, view, props.layer);
  if (host.inline && !props.layer.isRaised) {
    return html`<div class="theme">
      <section part="panel" aria-label=${view.title} @keydown=${onKeyDown}>${panel(view, props)}</section>
    </div>`;
  }
  return html`<div class="theme"><div class="layer" popover="manual">
    ${host.inline ? nothing : launcher(view)}
    <dialog part="panel" tabindex="-1" aria-label=${view.title} aria-modal=${coversPage(host) || nothing}
      ?hidden=${!host.open && !host.inline} @keydown=${onKeyDown}>${panel(view, props)}</dialog>
  </div></div>`;
}

function launcher({ chat: { host }, snapshot, t, title }: View): TemplateResult {
  const { status } = snapshot;
  const isBusy = status === "working" || status === "awaiting-approval";
  const activity = isBusy ? status : backgroundActivity(snapshot);
  return html`<button part="launcher" aria-label=${t("open", { title })} aria-haspopup="dialog"
    ?hidden=${host.open} data-status=${status} data-activity=${activity ?? nothing}
    @click=${() => host.toggle(true)}><slot name="launcher">${icon("spark")}</slot></button>`;
}

function panel(view: View, props: Frame): TemplateResult {
  const { chat, snapshot, t } = view;
  const showsHistory = chat.screen === "history";
  const history = html`<pagehand-history .view=${view}></pagehand-history>`;
  const offline = html`<div part="offline">${icon("spinner")}${t("offline")}</div>`;
  return html`${header(view)}
    <div role="status">${snapshot.offline ? offline : nothing}</div>
    ${showsHistory ? (placeholder("history", view, props.parts) ?? history) : nothing}
    <div class="chat" ?hidden=${showsHistory}>
      ${conversation(view, props)}
      <pagehand-composer .view=${view} @focusin=${() => props.parts.load("conversation")}></pagehand-composer>
      <slot name="footer"></slot>
    </div>`;
}

function conversation(view: View, props: Frame): TemplateResult {
  const { messages, approvals, error, status } = view.snapshot;
  const { open, inline } = view.chat.host;
  const hasContent = messages.length > 0 || approvals.length > 0 || error !== undefined;
  const isNeeded = hasContent && (open || inline);
  const parts = html`<pagehand-transcript .view=${view}></pagehand-transcript>
    <pagehand-dock .view=${view} .layer=${props.layer}></pagehand-dock>`;

  let top: unknown = isNeeded ? placeholder("conversation", view, props.parts) : undefined;
  if (messages.length === 0) top ??= status === "loading" ? loading(view) : welcome(view, props);
  return html`${top}${props.parts.state("conversation") === "ready" ? parts : nothing}`;
}

/** Fetches a part, and gives what to show in its place. Undefined once the part is ready. */
function placeholder(name: PartName, view: View, parts: LazyParts): TemplateResult | undefined {
  const state = parts.state(name);
  if (state === "ready") return undefined;
  if (state === "failed")
    return html`<div class="center" role="alert">${view.t("loadFailed")}</div>`;
  parts.load(name);
  return loading(view);
}

function loading({ t }: View): TemplateResult {
  return html`<div class="center">${icon("spinner")}${t("loading")}</div>`;
}

function onEscape(event: KeyboardEvent, { chat }: View, layer: Layer): void {
  if (event.key !== "Escape" || isComposing(event) || event.defaultPrevented) return;
  // A raised panel is a modal dialog, and the browser's own Escape lowers it.
  if (chat.screen === "chat" && (chat.host.inline || layer.isRaised)) return;
  event.preventDefault();
  if (chat.screen === "history") chat.show("chat");
  else chat.host.toggle(false);
}
