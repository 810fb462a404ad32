import { html, nothing, type TemplateResult } from "lit";
import { toError } from "../../base/to-error.js";
import type { Message } from "../../client/snapshot.js";
import type { Feedback } from "../../protocol/message-actions.js";
import type { ChatPart } from "../chat-part.js";
import { errorBanner } from "../conversation/error-banner.js";
import { copyText } from "../page/copy-text.js";
import { actionRow, standingNote } from "./action-row.js";
import { focusEditor, textEditor } from "./text-editor.js";

const COPIED_MS = 2_000;

/** What is passing about one message. What the user is writing is kept by the chat. */
interface State {
  isCopied?: boolean;
  /** Feedback that the server has yet to confirm. */
  sending?: { feedback: Feedback | null };
  failure?: { error: Error; retry?(): void };
}

/** What a user can do to a message: copy, edit, rate, comment and regenerate. */
export class MessageActions {
  readonly #transcript: ChatPart;
  readonly #onOpen: () => void;
  readonly #states = new Map<string, State>();

  /** `onOpen` is called when an editor opens, which mustn't then scroll away. */
  constructor(transcript: ChatPart, onOpen: () => void) {
    this.#transcript = transcript;
    this.#onOpen = onOpen;
  }

  /** All that `editor` and `below` draw from, beside the message. */
  inputs({ id }: Message): unknown[] {
    return [this.#states.get(id), this.#transcript.view.chat.writing[id]];
  }

  /** Takes the place of a user's message while it is edited. */
  editor(message: Message): TemplateResult | undefined {
    const { chat, t } = this.#transcript.view;
    const { id, role, parts } = message;
    const text = chat.writing[id];
    if (role !== "user" || text === undefined) return undefined;
    const onSubmit = (): void => {
      chat.write(id, undefined);
      chat.act((client) => client.editMessage(id, text.trim()));
    };
    return textEditor(
      {
        part: "editor",
        id,
        label: t("edit"),
        text,
        hint: t("editHint"),
        submitLabel: t("send"),
        canSubmit: text.trim() !== "" || parts.some(({ type }) => type !== "text"),
        onInput: (written) => chat.write(id, written),
        onSubmit,
        onCancel: () => this.#close(id, "edit"),
      },
      t,
    );
  }

  /** The row of buttons under a message, and what has come of them. */
  below(message: Message, isLast: boolean): TemplateResult {
    const { chat, t } = this.#transcript.view;
    const { id, content, standingActions } = message;
    const { isCopied = false, sending, failure } = this.#states.get(id) ?? {};
    const feedback = sending ? (sending.feedback ?? undefined) : message.feedback;
    const row = actionRow(message, {
      t,
      isLast,
      isCopied,
      feedback,
      onCopy: (button) => this.#copy(message, button),
      onEdit: () => this.#open(id, content),
      onRegenerate: () => chat.act((client) => client.regenerate()),
      onRate: (rating) => this.#rate(id, rating, feedback),
      onComment: () => this.#open(id, chat.writing[id] ?? feedback?.comment ?? ""),
    });
    const banner = failure && {
      heading: t("failed"),
      error: failure.error,
      onRetry: failure.retry,
    };
    // The transcript is a live region, and buttons that come and go are no news.
    return html`<div class="message-actions" aria-live="off">
      ${row}
      ${standingActions ? standingNote(standingActions, t) : nothing}
      ${message.role === "assistant" ? this.#comment(message, feedback) : nothing}
      ${banner ? errorBanner(banner, t) : nothing}
    </div>`;
  }

  #comment({ id, status }: Message, feedback: Feedback | undefined): unknown {
    const { chat, t } = this.#transcript.view;
    const text = chat.writing[id];
    if (text === undefined || !feedback || status === "IN_PROGRESS") {
      const saved = feedback?.comment;
      return saved ? html`<p class="note saved-comment" dir="auto">${saved}</p>` : nothing;
    }
    const onSubmit = async (): Promise<void> => {
      const isSaved = await this.#send(id, { rating: feedback.rating, comment: text });
      // The field stays until then, so that a failure loses nothing.
      if (isSaved && chat.writing[id] === text) this.#close(id, "add-comment");
    };
    return textEditor(
      {
        part: "comment",
        id,
        label: t(feedback.rating === "up" ? "commentUp" : "commentDown"),
        text,
        submitLabel: t("send"),
        canSubmit: text.trim() !== (feedback.comment ?? ""),
        onInput: (written) => chat.write(id, written),
        onSubmit,
        onCancel: () => this.#close(id, "add-comment"),
      },
      t,
    );
  }

  /** A second press on a thumb takes the rating back. A thumb down also asks why. */
  async #rate(id: string, rating: Feedback["rating"], before: Feedback | undefined): Promise<void> {
    const { chat } = this.#transcript.view;
    const isTakenBack = before?.rating === rating;
    const asksWhy = rating === "down" && !isTakenBack && !before?.comment;
    if (!chat.writing[id]) chat.write(id, asksWhy ? "" : undefined);
    void this.#send(id, isTakenBack ? null : { ...before, rating });
    if (!asksWhy) return;
    // The focus stays on the thumb: the comment is optional, and a phone would show its keyboard.
    await this.#drawn();
    this.#row(id)?.parentElement?.scrollIntoView({ block: "nearest" });
  }

  async #send(id: string, feedback: Feedback | null): Promise<boolean> {
    const sending = { feedback };
    this.#change(id, { sending, failure: undefined });
    let failure: State["failure"];
    try {
      await this.#transcript.view.chat.binding.use().sendFeedback(id, feedback);
    } catch (thrown) {
      // A comment is sent again from its field, which is still open.
      const retry = feedback?.comment ? undefined : () => void this.#send(id, feedback);
      failure = { error: toError(thrown), retry };
    }
    // The view is a frame behind the client, and the thumb would flicker in between.
    this.#transcript.view.chat.host.requestUpdate();
    await this.#transcript.view.chat.host.updateComplete;
    if (this.#states.get(id)?.sending === sending)
      this.#change(id, { sending: undefined, failure });
    return !failure;
  }

  async #copy({ id, content }: Message, button: HTMLElement): Promise<void> {
    if (!(await copyText(content, button))) {
      const error = new Error("The browser didn't allow access to the clipboard.");
      return this.#change(id, { failure: { error } });
    }
    this.#change(id, { isCopied: true, failure: undefined });
    setTimeout(() => this.#change(id, { isCopied: false }), COPIED_MS);
  }

  async #open(id: string, text: string): Promise<void> {
    this.#transcript.view.chat.write(id, text);
    this.#onOpen();
    await this.#drawn();
    focusEditor(this.#transcript, id);
  }

  /** Closes an editor, and gives the focus back to the button that opens it. */
  async #close(id: string, opener: string): Promise<void> {
    const hadFocus = this.#transcript.matches(":focus-within");
    this.#transcript.view.chat.write(id, undefined);
    this.#change(id, { failure: undefined });
    await this.#drawn();
    if (hadFocus) this.#row(id)?.querySelector<HTMLElement>(`[part="${opener}"]`)?.focus();
  }

  #row(id: string): HTMLElement | null {
    return this.#transcript.querySelector(`[part="actions"][data-for="${CSS.escape(id)}"]`);
  }

  #drawn(): Promise<unknown> {
    this.#transcript.requestUpdate();
    return this.#transcript.updateComplete;
  }

  #change(id: string, change: State): void {
    this.#states.set(id, { ...this.#states.get(id), ...change });
    this.#transcript.requestUpdate();
  }
}
