import {
  type CSSResultGroup,
  html,
  nothing,
  type PropertyDeclarations,
  type TemplateResult,
} from "lit";
import { ChatPart, type View } from "../chat-part.js";
import { acceptDrops } from "../files/file-drop.js";
import type { Frame } from "../frame.js";
import { icon } from "../icons.js";
import { loading, placeholder } from "../placeholder.js";
import { header } from "./header.js";
import { panelStyles } from "./styles.js";
import { welcome } from "./welcome.js";

/** What is inside the panel: the header, and below it the chat or the history. */
export class Panel extends ChatPart {
  static override styles: CSSResultGroup = panelStyles;
  static override properties: PropertyDeclarations = { frame: { attribute: false } };

  declare frame: Frame;

  protected override firstUpdated(): void {
    acceptDrops(this);
  }

  protected override render(): TemplateResult {
    const { view, frame } = this;
    const { chat, snapshot, t } = view;
    const showsHistory = chat.screen === "history";
    const history = html`<pagehand-history .view=${view}></pagehand-history>`;
    const offline = html`<div part="offline">${icon("spinner")}${t("offline")}</div>`;
    return html`${header(view)}
      <div role="status">${snapshot.offline ? offline : nothing}</div>
      ${showsHistory ? (placeholder("history", view, frame.parts) ?? history) : nothing}
      <div class="chat" ?hidden=${showsHistory}>
        ${conversation(view, frame)}
        <pagehand-composer .view=${view} @focusin=${() => frame.parts.load("conversation")}></pagehand-composer>
        <slot name="footer"></slot>
      </div>`;
  }
}

function conversation(view: View, props: Frame): TemplateResult {
  const { messages, approvals, error, status } = view.snapshot;
  const { open, inline } = view.chat.host;
  const hasContent = messages.length > 0 || approvals.length > 0 || error !== undefined;
  const isNeeded = hasContent && (open || inline);
  const parts = html`<pagehand-transcript .view=${view}></pagehand-transcript>
    <pagehand-dock .view=${view} .frame=${props}></pagehand-dock>`;

  let top: unknown = isNeeded ? placeholder("conversation", view, props.parts) : undefined;
  if (messages.length === 0) top ??= status === "loading" ? loading(view) : welcome(view, props);
  return html`${top}${props.parts.state("conversation") === "ready" ? parts : nothing}`;
}
