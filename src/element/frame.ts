import { html, nothing, type TemplateResult } from "lit";
import { backgroundActivity } from "./background-activity.js";
import type { View } from "./chat-part.js";
import { icon } from "./icons.js";
import { isComposing } from "./page/keys.js";
import type { Layer } from "./page/layer.js";
import { coversPage } from "./page/phone.js";
import { type Frame, placeholder } from "./placeholder.js";

/** All that `<rtc-agent>` draws: a launcher with a floating panel, or a panel in the page's flow. */
export function frame(view: View, props: Frame): TemplateResult {
  const { host } = view.chat;
  const onKeyDown = (event: KeyboardEvent): void => onEscape(event, view, props.layer);
  if (host.inline && !props.layer.isRaised) {
    return html`<div class="theme" dir=${view.direction ?? nothing}>
      <section part="panel" aria-label=${view.title} @keydown=${onKeyDown}>${panel(view, props)}</section>
    </div>`;
  }
  return html`<div class="theme" dir=${view.direction ?? nothing}><div class="layer" popover="manual">
    ${host.inline ? nothing : launcher(view, props)}
    <dialog part="panel" tabindex="-1" aria-label=${view.title} aria-modal=${coversPage(host) || nothing}
      ?hidden=${!host.open && !host.inline} @keydown=${onKeyDown}>${panel(view, props)}</dialog>
  </div></div>`;
}

function launcher({ chat: { host }, snapshot, t, title }: View, { parts }: Frame): TemplateResult {
  const { status } = snapshot;
  const isBusy = status !== "idle" && status !== "loading";
  const activity = isBusy ? status : backgroundActivity(snapshot);
  const prepare = (): unknown => parts.load("panel");
  return html`<button part="launcher" aria-label=${t("open", { title })} aria-haspopup="dialog"
    ?hidden=${host.open} data-status=${status} data-activity=${activity ?? nothing}
    @pointerenter=${prepare} @focus=${prepare} @click=${() => host.toggle(true)}><slot name="launcher">${icon("spark")}</slot></button>`;
}

function panel(view: View, props: Frame): unknown {
  const { open, inline } = view.chat.host;
  if (!open && !inline && props.parts.state("panel") !== "ready") return nothing;
  const content = html`<pagehand-panel .view=${view} .frame=${props}></pagehand-panel>`;
  return placeholder("panel", view, props.parts) ?? content;
}

function onEscape(event: KeyboardEvent, { chat }: View, layer: Layer): void {
  if (event.key !== "Escape" || isComposing(event) || event.defaultPrevented) return;
  // A raised panel is a modal dialog, and the browser's own Escape lowers it.
  if (chat.screen === "chat" && (chat.host.inline || layer.isRaised)) return;
  event.preventDefault();
  if (chat.screen === "history") chat.show("chat");
  else chat.host.toggle(false);
}
