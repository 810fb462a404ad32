import {
  type CSSResultGroup,
  html,
  nothing,
  type PropertyDeclarations,
  type TemplateResult,
} from "lit";
import type { Chat, ChatHost } from "../chat.js";
import { ChatPart, type View } from "../chat-part.js";
import { FILE_ERRORS } from "../files/file-errors.js";
import type { Frame } from "../frame.js";
import { OverDialogs } from "../page/over-dialogs.js";
import { loadFailed } from "../placeholder.js";
import { waitingKeys } from "../snapshot-facts.js";
import { callEffect } from "./call-outcome.js";
import { dockStyles } from "./dock-styles.js";
import { errorBanner } from "./error-banner.js";
import { errorStyles } from "./error-styles.js";
import { dropOldDrafts } from "./form-drafts.js";
import { turnNotice } from "./turn-notice.js";

/** One for each element. A dock is made anew when an inline chat is raised, and so can't hold it. */
const overDialogs = new WeakMap<ChatHost, OverDialogs>();

/** The space above the composer, for what needs the user's attention. */
export class Dock extends ChatPart {
  static override styles: CSSResultGroup = [dockStyles, errorStyles];
  static override properties: PropertyDeclarations = { frame: { attribute: false } };

  declare frame: Frame;

  protected override render(): TemplateResult {
    return html`<div role="status">${turnNotice(this.view)}</div>
      ${this.#error()}
      <div class="dock" aria-live="polite">${this.#waiting()}</div>`;
  }

  protected override updated(): void {
    const { host } = this.view.chat;
    if (!overDialogs.has(host)) overDialogs.set(host, new OverDialogs(host, this.frame.layer));
    overDialogs.get(host)?.follow(this.view);
    dropOldDrafts(this.view.chat, this.view.snapshot);
  }

  #waiting(): unknown {
    const { chat, snapshot } = this.view;
    const [key] = waitingKeys(snapshot);
    // A card is made anew each time that it comes into view, so that its buttons start disabled.
    const isInView = chat.screen === "chat" && (chat.host.open || chat.host.inline);
    if (!key || !isInView) return nothing;

    const { parts } = this.frame;
    parts.load("asking");
    const state = parts.state("asking");
    if (state === "failed") return loadFailed(this.view);
    return state === "ready"
      ? html`<pagehand-waiting .view=${this.view}></pagehand-waiting>`
      : nothing;
  }

  #error(): unknown {
    const { chat, snapshot, t } = this.view;
    const { messages, conversationId } = snapshot;
    const answer = messages.at(-1);
    const error = snapshot.error ?? answer?.error;
    if (!error) return nothing;

    if (answer?.status !== "ERROR") {
      const onRetry = conversationId ? () => retryOrReload(chat, conversationId) : undefined;
      return errorBanner({ heading: t("failed"), error, onRetry }, t);
    }
    const didSomething = answer.parts
      .flatMap((part) => (part.type === "call" ? [part.call, ...(part.call.calls ?? [])] : []))
      .some((call) => callEffect(call) === "done");
    // The same message would only be refused again.
    const canRetry = error.code !== "message_too_long" && !FILE_ERRORS.has(error.code);
    const banner = {
      heading: t(messages.at(-2)?.unsent ? "notSent" : "unfinished"),
      error,
      remark: didSomething ? t("stepsStand") : undefined,
      onRetry: canRetry ? () => retry(this.view) : undefined,
    };
    return errorBanner(banner, t);
  }
}

/** The last turn didn't fail. So it was a regeneration, which `retry` asks for again, or loading the history. */
function retryOrReload(chat: Chat, conversationId: string): void {
  chat.act((client) =>
    client.retry().catch(async ({ code }) => {
      if (code === "nothing_to_retry") await client.openConversation(conversationId);
    }),
  );
}

/** Continues the failed turn. If that sends its message again, the composer's copy goes. */
function retry({ chat, snapshot }: View): void {
  const message = snapshot.messages.at(-2);
  if (message?.unsent && chat.draft.startsWith(message.content))
    chat.draft = chat.draft.slice(message.content.length).trimStart();
  chat.act((client) => client.retry());
}
