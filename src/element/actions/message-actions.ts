import { html, nothing, type TemplateResult } from "lit";
import { toError } from "../../base/to-error.js";
import type { Message } from "../../client/snapshot.js";
import type { Feedback } from "../../protocol/message-actions.js";
import type { ChatPart } from "../chat-part.js";
import { errorBanner } from "../conversation/error-banner.js";
import { fetchCode } from "../fetch-code.js";
import { COPIED_MS, copyText } from "../page/copy-text.js";
import { actionRow } from "./action-row.js";
import { ActionStates } from "./action-states.js";
import type { MessageForms } from "./message-forms.js";

/** What a user can do to a message: copy, edit, rate, comment and regenerate. */
export class MessageActions {
  readonly #transcript: ChatPart;
  readonly #onOpen: () => void;
  readonly #states: ActionStates;
  #forms: MessageForms | undefined;
  #formsCode: Promise<typeof import("./message-forms.js")> | undefined;
  /** The ids of the messages that wait for that code. */
  readonly #waiting = new Set<string>();

  /** `onOpen` is called when an editor opens, which mustn't then scroll away. */
  constructor(transcript: ChatPart, onOpen: () => void) {
    this.#transcript = transcript;
    this.#onOpen = onOpen;
    this.#states = new ActionStates(transcript);
  }

  /** All that `editor` and `below` draw from, beside the message. */
  inputs({ id }: Message): unknown[] {
    return [this.#states.get(id), this.#transcript.view.chat.writing[id], this.#forms];
  }

  /** Takes the place of a user's message while it is edited. */
  editor(message: Message): TemplateResult | undefined {
    const text = message.role === "user" ? this.#writing(message.id) : undefined;
    return text === undefined ? undefined : this.#forms?.editor(message, text);
  }

  /** The row of buttons under a message, and what has come of them. */
  below(message: Message, isLast: boolean): TemplateResult {
    const { chat, t } = this.#transcript.view;
    const { id, content } = message;
    const { isCopied = false, sending, failure } = this.#states.get(id) ?? {};
    const feedback = sending ? (sending.feedback ?? undefined) : message.feedback;
    const row = actionRow(message, {
      t,
      isLast,
      isCopied,
      feedback,
      onCopy: (button) => this.#copy(message, button),
      onEdit: () => this.#open(id, chat.writing[id] ?? content),
      onRegenerate: () => chat.act((client) => client.regenerate()),
      onRate: (rating) => this.#withForms(id, (forms) => forms.rate(id, rating, feedback)),
      onComment: () => this.#open(id, chat.writing[id] ?? feedback?.comment ?? ""),
    });
    const banner = failure && {
      heading: t("failed"),
      error: failure.error,
      onRetry: failure.retry,
    };
    // Fetched ahead of a press, or the keys that follow it at once would land on the button.
    const prepare = (): unknown => this.#fetchForms();
    // The transcript is a live region, and buttons that come and go are no news.
    return html`<div class="message-actions" aria-live="off" @pointerover=${prepare} @focusin=${prepare}>
      ${row}
      ${message.standingActions ? this.#formsFor(id)?.standing(message) : nothing}
      ${message.role === "assistant" ? this.#comment(message, feedback) : nothing}
      ${banner ? errorBanner(banner, t) : nothing}
    </div>`;
  }

  #comment({ id, status }: Message, feedback: Feedback | undefined): unknown {
    const text = this.#writing(id);
    if (text !== undefined && feedback && status !== "IN_PROGRESS")
      return this.#forms?.comment(id, text, feedback);
    const saved = feedback?.comment;
    return saved ? html`<p class="note saved-comment" dir="auto">${saved}</p>` : nothing;
  }

  /** What the user is writing for a message. If the last page left it, its field has yet to be fetched. */
  #writing(id: string): string | undefined {
    const text = this.#transcript.view.chat.writing[id];
    if (text !== undefined) this.#formsFor(id);
    return text;
  }

  /** Undefined until they have been fetched, and then the message is drawn again. */
  #formsFor(id: string): MessageForms | undefined {
    if (!this.#forms && !this.#waiting.has(id)) void this.#withForms(id);
    return this.#forms;
  }

  async #copy({ id, content }: Message, button: HTMLElement): Promise<void> {
    if (!(await copyText(content, button))) {
      const error = new Error("The browser didn't allow access to the clipboard.");
      return this.#states.change(id, { failure: { error } });
    }
    this.#states.change(id, { isCopied: true, failure: undefined });
    setTimeout(() => this.#states.change(id, { isCopied: false }), COPIED_MS);
  }

  #open(id: string, text: string): void {
    void this.#withForms(id, (forms) => {
      this.#onOpen();
      void forms.open(id, text);
    });
  }

  #fetchForms(): Promise<typeof import("./message-forms.js")> {
    this.#formsCode ??= fetchCode(
      () => import("./message-forms.js"),
      (thrown) => this.#showFailure(toError(thrown)),
    );
    return this.#formsCode;
  }

  async #withForms(id: string, use?: (forms: MessageForms) => void): Promise<void> {
    this.#waiting.add(id);
    const { MessageForms } = await this.#fetchForms();
    this.#waiting.delete(id);
    // Its styles have nowhere to go if the chat has left the page meanwhile.
    if (!this.#transcript.isConnected) return;
    this.#forms ??= new MessageForms(this.#transcript, this.#states);
    this.#states.change(id, { failure: undefined });
    use?.(this.#forms);
  }

  #showFailure(error: Error): void {
    for (const id of this.#waiting)
      if (!this.#states.get(id)?.failure) this.#states.change(id, { failure: { error } });
  }
}
