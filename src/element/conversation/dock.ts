import {
  type CSSResultGroup,
  html,
  nothing,
  type PropertyDeclarations,
  type TemplateResult,
} from "lit";
import { keyed } from "lit/directives/keyed.js";
import { approvalKey, type ChatHost } from "../chat.js";
import { ChatPart } from "../chat-part.js";
import { FILE_ERRORS } from "../files/file-errors.js";
import type { Layer } from "../page/layer.js";
import { OverDialogs } from "../page/over-dialogs.js";
import { approvalCard } from "./approval-card.js";
import { callEffect } from "./call-outcome.js";
import { dockStyles } from "./dock-styles.js";
import { errorBanner } from "./error-banner.js";
import { errorStyles } from "./error-styles.js";
import { turnNotice } from "./turn-notice.js";

/** One for each element. A dock is made anew when an inline chat is raised, and so can't hold it. */
const overDialogs = new WeakMap<ChatHost, OverDialogs>();

/** The space above the composer, for what needs the user's attention. */
export class Dock extends ChatPart {
  static override styles: CSSResultGroup = [dockStyles, errorStyles];
  static override properties: PropertyDeclarations = { layer: { attribute: false } };

  declare layer: Layer;
  #shownCard: Element | null = null;

  protected override render(): TemplateResult {
    return html`<div role="status">${turnNotice(this.view)}</div>
      ${this.#error()}
      <div class="dock" aria-live="polite">${this.#approval()}</div>`;
  }

  protected override updated(): void {
    const { host } = this.view.chat;
    if (!overDialogs.has(host)) overDialogs.set(host, new OverDialogs(host, this.layer));
    overDialogs.get(host)?.follow(this.view);

    const card = this.querySelector("[part=approval]");
    if (host.inline && card !== this.#shownCard) card?.scrollIntoView({ block: "nearest" });
    this.#shownCard = card;
  }

  #approval(): unknown {
    const { chat, snapshot, t } = this.view;
    const [approval] = snapshot.approvals;
    // A card is made anew each time that it comes into view, so that its buttons start disabled.
    const isInView = chat.screen === "chat" && (chat.host.open || chat.host.inline);
    if (!approval || !isInView) return nothing;
    const { invocationId } = approval;
    const onAnswer = (approved: boolean, forScript: boolean): void =>
      chat.act((client) => {
        // The screen can be a frame behind the client, which may be asking something else by now.
        const isCurrent = client
          .getSnapshot()
          .approvals.some((other) => approvalKey(other) === approvalKey(approval));
        if (!isCurrent) return;
        if (approved) client.approveFunction(invocationId, { forScript });
        else client.rejectFunction(invocationId, undefined, { forScript });
      });
    const card = approvalCard(approval, snapshot.approvals.length, t, onAnswer);
    return keyed(approvalKey(approval), card);
  }

  #error(): unknown {
    const { chat, snapshot, t } = this.view;
    const { messages, conversationId } = snapshot;
    const answer = messages.at(-1);
    const error = snapshot.error ?? answer?.error;
    if (!error) return nothing;

    if (answer?.status !== "ERROR") {
      // What failed is a new answer, which `retry` asks for again, or else loading the history.
      const again = (): void =>
        chat.act((client) =>
          client.retry().catch(async ({ code }) => {
            if (code === "nothing_to_retry") await client.openConversation(conversationId ?? "");
          }),
        );
      const onRetry = conversationId ? again : undefined;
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
      onRetry: canRetry ? () => chat.retry() : undefined,
    };
    return errorBanner(banner, t);
  }
}
