import { randomId } from "../../base/random-id.js";
import type { FilePart } from "../../protocol/files.js";
import { tendFiles } from "../files/tend-files.js";
import type { Services } from "../services.js";
import type { Message } from "../snapshot.js";
import { stop } from "../turn/transitions.js";
import { isOwn, isUnderWay, newRecord, type TurnRecord } from "../turn/turn-record.js";
import type { OpenConversation } from "./open-conversation.js";
import type { OwnTurns } from "./own-turns.js";
import type { Replies } from "./replies.js";

/** Sends messages and stops turns. Both take effect at once, with no download. */
export class Chat {
  /**
   * The last message that was sent while this tab had no other turn, with the `conversationId` that
   * the app gave. If the server's answer shows that a new user wrote it, `loseUser` sends it again.
   */
  justWritten: { turnId: string; conversationId: string | undefined } | undefined;
  readonly #services: Services;
  readonly #conversation: OpenConversation;
  readonly #replies: Replies;
  readonly #ownTurns: () => OwnTurns;

  constructor(
    services: Services,
    conversation: OpenConversation,
    replies: Replies,
    ownTurns: () => OwnTurns,
  ) {
    this.#services = services;
    this.#conversation = conversation;
    this.#replies = replies;
    this.#ownTurns = ownTurns;
  }

  send(text: string, conversationId?: string, files: FilePart[] = []): Promise<Message> {
    const conversation = this.#conversation;
    const { turns, memory, parts } = this.#services;
    if (conversationId !== undefined && conversationId !== conversation.id) {
      conversation.requestedId = conversationId;
      conversation.select(conversationId);
      void conversation.refresh();
    }
    const asking =
      files.length === 0 && parts.asking.loaded?.answerWith(text, this.#services, conversation.id);
    if (asking) return this.#replies.expect(asking);

    const id = conversation.id ?? randomId();
    if (conversation.id === undefined) conversation.select(id, { isNew: true });
    conversation.clearFailure();
    // The new message ends any turn that waits for a person, or for another tab.
    parts.asking.loaded?.stopAsking(conversation.turns, this.#services);
    parts.runtime.loaded?.stopWaitingElsewhere(conversation.turns, this.#ownTurns());

    const turn = { turnId: randomId(), conversationId: id, text };
    const unsent = { opens: memory.tab.isNew };
    if (turns.own.length === 0) this.justWritten = { turnId: turn.turnId, conversationId };
    turns.add(newRecord({ ...turn, unsent, files }, new Date().toISOString()));
    this.#ownTurns().take(turn.turnId);
    this.#services.files.takeFromDraft(files);
    if (files.length > 0) void tendFiles(this.#services);
    return this.#replies.expect(turn);
  }

  /** Stops the turn in progress, whichever tab has it, and resolves once the server knows. */
  async stop(): Promise<void> {
    const { id, turns: shown } = this.#conversation;
    const candidates = id === undefined ? this.#services.turns.own : shown;
    const own = candidates.find((turn) => isOwn(turn) && isUnderWay(turn));
    const turn = own ?? this.#conversation.turnElsewhere;
    if (turn) await this.stopTurn(turn);
  }

  stopTurn(turn: TurnRecord): Promise<void> {
    if (isOwn(turn)) this.#services.turns.change(turn.turnId, stop);
    else this.#ownTurns().take(turn.turnId, stop);
    return this.#ownTurns().untilFinished(turn.turnId);
  }
}
