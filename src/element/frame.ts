import { html, nothing, type TemplateResult } from "lit";
import type { View } from "./chat-part.js";
import { icon } from "./icons.js";
import { isComposing } from "./page/keys.js";
import type { Layer } from "./page/layer.js";
import { coversPage } from "./page/phone.js";
import type { Parts } from "./parts.js";
import { backgroundActivity, isBusy } from "./snapshot-facts.js";

/** What the element gives its frame and its panel, besides the view. */
export interface Frame {
  parts: Parts;
  layer: Layer;
  welcome: string | undefined;
  suggestions: readonly string[];
}

/** All that `<rtc-agent>` draws: a launcher with a floating panel, or a panel in the page's flow. */
export function frame(view: View, props: Frame): TemplateResult {
  const { host } = view.chat;
  const onKeyDown = (event: KeyboardEvent): void => onEscape(event, view, props.layer);
  const panel = html`<pagehand-panel .view=${view} .frame=${props}></pagehand-panel>`;
  if (host.inline && !props.layer.isRaised) {
    return html`<div class="theme" dir=${view.direction ?? nothing}>
      <section part="panel" aria-label=${view.title} @keydown=${onKeyDown}>${panel}</section>
    </div>`;
  }
  return html`<div class="theme" dir=${view.direction ?? nothing}><div class="layer" popover="manual">
    ${host.inline ? nothing : launcher(view)}
    <dialog part="panel" tabindex="-1" aria-label=${view.title} aria-modal=${coversPage(host) || nothing}
      ?hidden=${!host.open && !host.inline} @keydown=${onKeyDown}>${panel}</dialog>
  </div></div>`;
}

function launcher({ chat: { host }, snapshot, t, title }: View): TemplateResult {
  const { status } = snapshot;
  const activity = isBusy(snapshot) ? status : backgroundActivity(snapshot);
  return html`<button part="launcher" aria-label=${t("open", { title })} aria-haspopup="dialog"
    ?hidden=${host.open} data-status=${status} data-activity=${activity ?? nothing}
    @click=${() => host.toggle(true)}><slot name="launcher">${icon("spark")}</slot></button>`;
}

function onEscape(event: KeyboardEvent, { chat }: View, layer: Layer): void {
  if (event.key !== "Escape" || isComposing(event) || event.defaultPrevented) return;
  // A raised panel is a modal dialog, and the browser's own Escape lowers it.
  if (chat.screen === "chat" && (chat.host.inline || layer.isRaised)) return;
  event.preventDefault();
  if (chat.screen === "history") chat.show("chat");
  else chat.host.toggle(false);
}
