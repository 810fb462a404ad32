import { guard } from "lit/directives/guard.js";
import { keyed } from "lit/directives/keyed.js";
import { html, nothing, type TemplateResult } from "lit/html.js";
import type { Message } from "../../client/snapshot.js";
import { isFinished } from "../../protocol/call-view.js";
import type { AgentElement } from "../agent-element.js";
import type { PanelProps } from "../chat-panel.js";
import type { ClientBinding } from "../client-binding.js";
import { iconButton } from "../icons.js";
import { AppCards } from "./app-cards.js";
import { approvalCard } from "./approval-card.js";
import { callCard } from "./call-card.js";
import { markdown } from "./markdown.js";
import { ScrollFollower } from "./scroll-follower.js";
import { conversationStyles } from "./styles.js";

/** How many messages are drawn at first, and added each time that the reader reaches the top. */
const PAGE = 20;

/** The messages and the approval, which an empty chat can do without. */
export class ConversationPane {
  readonly #host: AgentElement;
  readonly #binding: ClientBinding;
  readonly #toComposer: () => void;
  readonly #appCards: AppCards;
  readonly #follower: ScrollFollower;
  readonly #expanded = new Set<string>();
  #toggles = 0;
  /** The conversation's first message, and the index from which messages are drawn. */
  #window: { firstId?: string; from: number } = { from: 0 };

  constructor(host: AgentElement, binding: ClientBinding, toComposer: () => void) {
    this.#host = host;
    this.#binding = binding;
    this.#toComposer = toComposer;
    this.#appCards = new AppCards(host);
    this.#follower = new ScrollFollower({
      onChange: () => host.requestUpdate(),
      onTop: () => this.#showEarlier(),
    });
    host.addStyles(conversationStyles);
  }

  follow(): void {
    this.#follower.follow();
  }

  transcript(props: PanelProps): TemplateResult {
    const { snapshot, t } = props;
    const { messages } = snapshot;
    if (messages[0]?.id !== this.#window.firstId || this.#window.from >= messages.length) {
      this.#window = { firstId: messages[0]?.id, from: Math.max(0, messages.length - PAGE) };
      this.#expanded.clear();
      this.#follower.isFollowing = true;
    }
    const { from } = this.#window;
    this.#appCards.draw(messages.slice(from), this.#binding.current);
    // A message that has ended is drawn again only if one of these changes.
    const look = [
      props.language,
      props.title,
      this.#host.strings,
      this.#toggles,
      this.#appCards.version,
    ];
    const draw = (message: Message, index: number): unknown => {
      if (index < from) return nothing;
      const isLast = index === messages.length - 1;
      return guard([message, isLast, snapshot.offline, ...look], () =>
        message.role === "user" ? userMessage(message, props) : this.#reply(message, isLast, props),
      );
    };
    const earlier = html`<button class="plain" part="earlier" @click=${() => this.#showEarlier()}>${t("earlier")}</button>`;
    const toLatest = (): void => {
      this.follow();
      this.#toComposer();
    };
    return html`<div class="transcript" ?hidden=${!messages[0]}>
      <div part="messages" role="log" tabindex="0" aria-label=${t("conversation")}>
        <div class="list">
          ${from ? earlier : nothing}${messages.map(draw)}
        </div>
      </div>
      ${this.#follower.isFollowing ? nothing : iconButton("down", "latest", t("latest"), toLatest)}
    </div>`;
  }

  approval({ snapshot: { approvals }, t }: PanelProps): unknown {
    const [approval] = approvals;
    if (!approval) return nothing;
    const { invocationId } = approval;
    const answer = (approved: boolean, forScript: boolean): void => {
      const { client } = this.#binding;
      if (approved) client.approveFunction(invocationId, { forScript });
      else client.rejectFunction(invocationId, undefined, { forScript });
      this.#toComposer();
    };
    return keyed(invocationId, approvalCard(approval, approvals.length, t, answer));
  }

  updated(): void {
    const scroller = this.#host.renderRoot.querySelector<HTMLElement>("[part=messages]");
    if (scroller) this.#follower.watch(scroller);
  }

  #reply({ parts, status }: Message, isLast: boolean, props: PanelProps): TemplateResult {
    const { t, title, snapshot } = props;
    const isLive = status === "IN_PROGRESS";
    const last = parts.at(-1);
    const isThinking =
      isLive &&
      !snapshot.offline &&
      (!last || (last.type === "call" && isFinished(last.call.status)));
    const content = parts.map((part) => {
      if (part.type === "text") return markdown(part.text, isLive && part === last, t);
      const id = part.call.invocationId;
      return callCard(part.call, {
        t,
        custom: this.#appCards.content(id),
        isExpanded: this.#expanded.has(id),
        onToggle: () => {
          if (!this.#expanded.delete(id)) this.#expanded.add(id);
          this.#toggles++;
          this.#follower.holdStill();
          this.#host.requestUpdate();
        },
      });
    });
    // While it is busy, a screen reader waits and doesn't read each fragment of the stream.
    return html`<div part="message assistant-message" aria-busy=${isLive}>
      <span class="unseen">${title}:</span>
      ${content}
      ${isThinking ? html`<div class="thinking" role="img" aria-label=${t("working")}><i></i><i></i><i></i></div>` : nothing}
      ${status === "CANCELED" ? html`<p class="note">${t("stopped")}</p>` : nothing}
      ${status === "ERROR" && !isLast ? html`<p class="note">${t("failed")}</p>` : nothing}
    </div>`;
  }

  #showEarlier(): void {
    if (this.#window.from === 0) return;
    this.#window.from = Math.max(0, this.#window.from - PAGE);
    this.#follower.keepPlace();
    this.#host.requestUpdate();
  }
}

function userMessage({ content, status }: Message, { t }: PanelProps): TemplateResult {
  return html`<div class="mine" data-status=${status}>
    <span class="unseen">${t("you")}:</span>
    <p part="message user-message" dir="auto">${content}</p>
    ${status === "QUEUED" ? html`<p class="note">${t("queued")}</p>` : nothing}
  </div>`;
}
