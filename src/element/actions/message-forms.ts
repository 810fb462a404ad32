import type { TemplateResult } from "lit";
import { toError } from "../../base/to-error.js";
import type { Message } from "../../client/snapshot.js";
import type { Feedback } from "../../protocol/message-actions.js";
import type { ChatPart } from "../chat-part.js";
import { english } from "../languages/english.js";
import { addEnglish } from "../languages/translator.js";
import type { ActionState, ActionStates } from "./action-states.js";
import { standingNote, standingStyles } from "./standing-note.js";
import { focusEditor, textEditor, textEditorStyles } from "./text-editor.js";

addEnglish(english);

/** Editing, rating and commenting. A page fetches this when the user first reaches for one of them. */
export class MessageForms {
  readonly #transcript: ChatPart;
  readonly #states: ActionStates;

  constructor(transcript: ChatPart, states: ActionStates) {
    this.#transcript = transcript;
    this.#states = states;
    transcript.adoptStyles([textEditorStyles, standingStyles]);
  }

  /** Takes the place of a user's message while it is edited. */
  editor({ id, parts }: Message, text: string): TemplateResult {
    const { chat, t } = this.#transcript.view;
    const onSubmit = (): void => {
      chat.write(id, undefined);
      chat.act((client) => client.editMessage(id, text.trim()).catch(() => this.#reopenRefused()));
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

  /** An edit that the server didn't take goes back into its editor, from where it replaces again. */
  #reopenRefused(): void {
    const refused = this.#transcript.view.chat.binding.snapshot.messages.at(-2);
    if (refused?.replaces) void this.open(refused.replaces, refused.content);
  }

  standing(message: Message): TemplateResult {
    return standingNote(message, this.#transcript.view);
  }

  comment(id: string, text: string, feedback: Feedback): TemplateResult {
    const { chat, t } = this.#transcript.view;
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
  async rate(id: string, rating: Feedback["rating"], before: Feedback | undefined): Promise<void> {
    const { chat } = this.#transcript.view;
    const isTakenBack = before?.rating === rating;
    const asksWhy = rating === "down" && !isTakenBack && !before?.comment;
    if (!chat.writing[id]) chat.write(id, asksWhy ? "" : undefined);
    void this.#send(id, isTakenBack ? null : { ...before, rating });
    if (!asksWhy) return;
    await this.#drawn();
    // The comment is optional, so a phone isn't made to show its keyboard.
    if (!matchMedia("(pointer: coarse)").matches) focusEditor(this.#transcript, id);
    this.#row(id)?.parentElement?.scrollIntoView({ block: "nearest" });
  }

  async #send(id: string, feedback: Feedback | null): Promise<boolean> {
    const sending = { feedback };
    this.#states.change(id, { sending, failure: undefined });
    let failure: ActionState["failure"];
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
      this.#states.change(id, { sending: undefined, failure });
    return !failure;
  }

  async open(id: string, text: string): Promise<void> {
    this.#transcript.view.chat.write(id, text);
    await this.#drawn();
    focusEditor(this.#transcript, id);
  }

  /** Closes an editor, and gives the focus back to the button that opens it. */
  async #close(id: string, opener: string): Promise<void> {
    const hadFocus = this.#transcript.matches(":focus-within");
    this.#transcript.view.chat.write(id, undefined);
    this.#states.change(id, { failure: undefined });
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
}
