import { type CSSResultGroup, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { toError } from "../../base/to-error.js";
import type { AgentClient } from "../../client/agent-client.js";
import type { Approval, Question } from "../../client/snapshot.js";
import { ChatPart } from "../chat-part.js";
import { approvalKey } from "../snapshot-facts.js";
import { approvalCard } from "./approval-card.js";
import type { ApprovalAnswer } from "./approval-frame.js";
import type { CardState } from "./card.js";
import { cardStyles } from "./card-styles.js";
import { hidePresses, hideSecondPress } from "./hide-presses.js";
import { pageActionsCard } from "./page-actions-card.js";
import { questionCard } from "./question-card.js";

/** The card of the first call that waits for the user. */
export class WaitingCard extends ChatPart {
  static override styles: CSSResultGroup = cardStyles;

  #shownCard: Element | null = null;
  #refusal: { key: string; message: string } | undefined;
  #listening = new AbortController();

  override connectedCallback(): void {
    super.connectedCallback();
    this.#listening = new AbortController();
    hidePresses(() => this.querySelector(".on-page"), this.#listening.signal);
    const onClick = (event: Event): void => {
      const isAnswer = (event.target as Element).closest("[part=approve], [part=decline]");
      if (isAnswer) hideSecondPress(event as PointerEvent);
    };
    this.addEventListener("click", onClick, { capture: true, signal: this.#listening.signal });
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#listening.abort();
  }

  /** A question comes first, since that is what a typed message answers. */
  protected override render(): unknown {
    const [question] = this.view.snapshot.questions;
    const [approval] = this.view.snapshot.approvals;
    if (question) return this.#question(question);
    return approval ? this.#approval(approval) : nothing;
  }

  protected override updated(): void {
    const card = this.querySelector("[part=approval], [part=question]");
    if (this.view.chat.host.inline && card !== this.#shownCard)
      card?.scrollIntoView({ block: "nearest" });
    this.#shownCard = card;
  }

  #question(question: Question): unknown {
    const key = question.invocationId;
    const card = questionCard(question, this.#state(key), (answer) =>
      this.#answer(key, (client) => client.answerQuestion(key, answer)),
    );
    return keyed(key, card);
  }

  #approval(approval: Approval): unknown {
    const key = approvalKey(approval);
    const give = (client: AgentClient, { approved, ...options }: ApprovalAnswer): void => {
      // The screen can be a frame behind the client, which may be asking something else by now.
      if (!client.getSnapshot().approvals.some((other) => approvalKey(other) === key)) return;
      if (approved) client.approveFunction(approval.invocationId, options);
      else client.rejectFunction(approval.invocationId, undefined, options);
    };
    const state = this.#state(key);
    // Page actions leave the focus where it is, since a menu that loses it may close.
    const card = approval.onPage
      ? pageActionsCard(approval, approval.onPage, state, (answer) => {
          const client = this.view.chat.binding.current;
          if (client) give(client, answer);
        })
      : approvalCard(approval, state, (answer) =>
          this.#answer(key, (client) => give(client, answer)),
        );
    return keyed(key, card);
  }

  #state(key: string): CardState {
    const refusal = this.#refusal?.key === key ? this.#refusal.message : undefined;
    return { view: this.view, refusal };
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
}
