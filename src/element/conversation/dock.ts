import {
  type CSSResultGroup,
  html,
  nothing,
  type PropertyDeclarations,
  type TemplateResult,
} from "lit";
import { keyed } from "lit/directives/keyed.js";
import { toError } from "../../base/to-error.js";
import type { AgentClient } from "../../client/agent-client.js";
import type { Approval, Question } from "../../client/snapshot.js";
import { approvalKey, type ChatHost } from "../chat.js";
import { ChatPart } from "../chat-part.js";
import { FILE_ERRORS } from "../files/file-errors.js";
import type { Layer } from "../page/layer.js";
import { OverDialogs } from "../page/over-dialogs.js";
import { type ApprovalAnswer, approvalCard, hasFields } from "./approval-card.js";
import { callEffect } from "./call-outcome.js";
import { type Asking, type CardState, dropOldDrafts } from "./card-form.js";
import { dockStyles } from "./dock-styles.js";
import { errorBanner } from "./error-banner.js";
import { errorStyles } from "./error-styles.js";
import { questionCard } from "./question-card.js";
import { turnNotice } from "./turn-notice.js";

/** One for each element. A dock is made anew when an inline chat is raised, and so can't hold it. */
const overDialogs = new WeakMap<ChatHost, OverDialogs>();

let asking: Asking | undefined;

/** The space above the composer, for what needs the user's attention. */
export class Dock extends ChatPart {
  static override styles: CSSResultGroup = [dockStyles, errorStyles];
  static override properties: PropertyDeclarations = { layer: { attribute: false } };

  declare layer: Layer;
  #shownCard: Element | null = null;
  /** The card for which the forms were last fetched, so that a failed download is tried once for each. */
  #fetchedFor: string | undefined;
  #refusal: { key: string; message: string } | undefined;

  protected override render(): TemplateResult {
    return html`<div role="status">${turnNotice(this.view)}</div>
      ${this.#error()}
      <div class="dock" aria-live="polite">${this.#card()}</div>`;
  }

  protected override updated(): void {
    const { host } = this.view.chat;
    if (!overDialogs.has(host)) overDialogs.set(host, new OverDialogs(host, this.layer));
    overDialogs.get(host)?.follow(this.view);

    const card = this.querySelector("[part=approval], [part=question]");
    if (host.inline && card !== this.#shownCard) card?.scrollIntoView({ block: "nearest" });
    this.#shownCard = card;
    dropOldDrafts(this.view.chat, this.view.snapshot);
  }

  /** A question comes first, since that is what a typed message answers. */
  #card(): unknown {
    const { chat, snapshot } = this.view;
    // A card is made anew each time that it comes into view, so that its buttons start disabled.
    const isInView = chat.screen === "chat" && (chat.host.open || chat.host.inline);
    if (!isInView) return nothing;
    const [question] = snapshot.questions;
    const [approval] = snapshot.approvals;
    if (question) return this.#question(question);
    return approval ? this.#approval(approval) : nothing;
  }

  #question(question: Question): unknown {
    const key = question.invocationId;
    if (question.choices || question.fields) this.#fetchForms(key);
    const card = questionCard(question, this.#state(key), (answer) =>
      this.#answer(key, (client) => client.answerQuestion(key, answer)),
    );
    return keyed(key, card);
  }

  #approval(approval: Approval): unknown {
    const key = approvalKey(approval);
    if (hasFields(approval)) this.#fetchForms(key);
    const onAnswer = ({ approved, ...options }: ApprovalAnswer): void =>
      this.#answer(key, (client) => {
        // The screen can be a frame behind the client, which may be asking something else by now.
        if (!client.getSnapshot().approvals.some((other) => approvalKey(other) === key)) return;
        if (approved) client.approveFunction(approval.invocationId, options);
        else client.rejectFunction(approval.invocationId, undefined, options);
      });
    return keyed(key, approvalCard(approval, this.#state(key), onAnswer));
  }

  #state(key: string): CardState {
    const refusal = this.#refusal?.key === key ? this.#refusal.message : undefined;
    return { view: this.view, asking, refusal };
  }

  #answer(key: string, action: (client: AgentClient) => unknown): void {
    try {
      this.view.chat.act(action);
      this.#refusal = undefined;
    } catch (error) {
      this.#refusal = { key, message: toError(error).message };
      this.requestUpdate();
    }
  }

  #fetchForms(key: string): void {
    if (asking || this.#fetchedFor === key) return;
    this.#fetchedFor = key;
    import("../asking/index.js").then((module) => {
      asking = module;
      this.requestUpdate();
    }, console.error);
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
