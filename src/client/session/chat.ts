import { randomId } from "../../base/random-id.js";
import { type AgentError, invalidRequest } from "../../protocol/errors.js";
import type { FilePart } from "../../protocol/files.js";
import { cancelled } from "../../protocol/outcome.js";
import { ANSWER_CHARACTERS } from "../../protocol/questions.js";
import { tendFiles } from "../files/tend-files.js";
import type { Services } from "../services.js";
import type { Message } from "../snapshot.js";
import { toAnswer } from "../turn/to-messages.js";
import { continueFailed, regenerate, stop } from "../turn/transitions.js";
import {
  filesOf,
  isOwn,
  isUnderWay,
  newRecord,
  statusOf,
  type TurnIdentity,
  type TurnRecord,
} from "../turn/turn-record.js";
import type { OpenConversation } from "./open-conversation.js";
import type { OwnTurns } from "./own-turns.js";
import type { Replies } from "./replies.js";

const WROTE_INSTEAD = cancelled(
  "declined",
  "The user wrote a new message instead of approving, so this call was declined and did not run.",
);

/** What a user can do to the turns of the open conversation. */
export class Chat {
  readonly #services: Services;
  readonly #conversation: OpenConversation;
  readonly #replies: Replies;
  readonly #ownTurns: () => OwnTurns;
  /** The last message that was written with no turn of this tab before it, and where it was to go. */
  #justWritten: { turnId: string; conversationId: string | undefined } | undefined;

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
    const { turns, memory } = this.#services;
    if (conversationId !== undefined && conversationId !== conversation.id) {
      conversation.select(conversationId);
      void conversation.refresh();
    }
    const asking = files.length === 0 && this.#answerWith(text);
    if (asking) return this.#replies.expect(asking);

    const id = conversation.id ?? randomId();
    if (conversation.id === undefined) conversation.select(id, { isNew: true });
    conversation.clearFailure();
    this.#makeWay();

    const turn = { turnId: randomId(), conversationId: id, text };
    const unsent = { opens: memory.tab.isNew };
    if (turns.own.length === 0) this.#justWritten = { turnId: turn.turnId, conversationId };
    turns.add(newRecord({ ...turn, unsent, files }, new Date().toISOString()));
    this.#ownTurns().take(turn.turnId);
    this.#services.files.takeFromDraft(files);
    if (files.length > 0) tendFiles(this.#services);
    return this.#replies.expect(turn);
  }

  /** Sends `text` in place of a user's message. Its turn and all later ones go. */
  edit(messageId: string, text: string): Promise<Message> {
    const conversation = this.#conversation;
    const index = conversation.turns.findIndex(({ turnId }) => `${turnId}-user` === messageId);
    const replaced = conversation.turns.slice(index);
    const edited = conversation.turns[index];
    if (!edited)
      throw invalidRequest(
        "message_not_found",
        "The open conversation has no user's message with this id.",
      );
    const files = filesOf(edited);
    if (typeof text !== "string" || !(text.trim() || files.length > 0))
      throw invalidRequest("empty_message", "The message is empty.");
    // The server would stop them too, but only this browser knows which of their calls ran.
    for (const turn of replaced.filter(isUnderWay)) void this.#stop(turn);
    conversation.clearFailure();

    // A message that the server refused has replaced nothing, and needs no replacing.
    const wasRefused = edited.unsent && !isOwn(edited);
    const unsent = wasRefused ? edited.unsent : { replaces: edited.turnId };
    const turn = { turnId: randomId(), conversationId: edited.conversationId, text };
    const uploaded = edited.unsent ? edited.uploaded : files.map(({ id }) => id);
    this.#services.turns.add(
      newRecord({ ...turn, unsent, files, uploaded }, new Date().toISOString()),
    );
    this.#ownTurns().take(turn.turnId);
    return this.#replies.expect(turn);
  }

  async retry(): Promise<Message> {
    const conversation = this.#conversation;
    const { turns } = this.#services;
    const failed = conversation.turns.at(-1);
    if (failed?.regenerationFailure && failed.server) return this.regenerate();
    if (!failed || statusOf(failed) !== "ERROR") throw nothingToRetry();
    const { turnId } = failed;

    // It may still be telling the server that it has given up.
    if (isOwn(failed)) {
      await this.#ownTurns().untilFinished(turnId);
      const latest = turns.get(turnId);
      if (!latest || isOwn(latest) || statusOf(latest) !== "ERROR") throw nothingToRetry();
    }
    conversation.error = undefined;
    this.#services.files.takeFromDraft(failed.files);
    // Under the same id, a message that arrived after all isn't doubled.
    this.#ownTurns().take(turnId, continueFailed);
    return this.#replies.expect(failed);
  }

  async regenerate(): Promise<Message> {
    const conversation = this.#conversation;
    const lastAnswered = (): TurnRecord => {
      const last = conversation.turns.findLast((turn) => isOwn(turn) || !turn.unsent);
      if (last && !isUnderWay(last) && statusOf(last) !== "ERROR") return last;
      throw invalidRequest(
        "nothing_to_regenerate",
        "The last turn has no finished answer. If it failed, use retry().",
      );
    };
    // It may still be telling the server that it was stopped.
    if (isOwn(lastAnswered())) await this.#ownTurns().untilFinished(lastAnswered().turnId);
    const turn = lastAnswered();
    conversation.clearFailure();
    this.#ownTurns().take(turn.turnId, regenerate);
    return this.#replies.expect(turn);
  }

  /** Stops the turn in progress, whichever tab has it, and resolves once the server knows. */
  async stop(): Promise<void> {
    const { id, turns: shown } = this.#conversation;
    const candidates = id === undefined ? this.#services.turns.own : shown;
    const own = candidates.find((turn) => isOwn(turn) && isUnderWay(turn));
    const turn = own ?? this.#conversation.turnElsewhere;
    if (turn) await this.#stop(turn);
  }

  async stopAllIn(conversationId: string): Promise<void> {
    const own = this.#services.turns.own.filter((turn) => turn.conversationId === conversationId);
    await Promise.all(own.map((turn) => this.#stop(turn)));
  }

  async continueHere(): Promise<Message> {
    const turn = this.#conversation.turnElsewhere;
    if (!turn || turn.turnId !== this.#conversation.abandonedTurnId)
      throw invalidRequest(
        "nothing_to_continue",
        "No closed tab has left a turn in this conversation.",
      );
    this.#conversation.pause();
    this.#conversation.abandonedTurnId = undefined;
    this.#ownTurns().take(turn.turnId);
    return this.#replies.expect(turn);
  }

  /** The conversation was deleted. A message that it never got can still start a new one. */
  leaveDeleted(turn: TurnRecord): void {
    const { turns } = this.#services;
    if (!turn.unsent) return void this.#conversation.select(undefined);
    const conversationId = randomId();
    turns.change(turn.turnId, (latest) => ({ ...latest, conversationId, unsent: { opens: true } }));
    this.#conversation.select(conversationId, { isNew: true });
  }

  /** Settles the promise of a turn that another page has taken, when that turn ends. */
  async awaitEnding({ turnId }: TurnIdentity, signal: AbortSignal): Promise<void> {
    const awaited = this.#replies.awaited.find((turn) => turn.turnId === turnId);
    if (!awaited || this.#services.turns.own.some((turn) => turn.turnId === turnId)) return;
    const { connectivity } = this.#services;
    const runtime = await connectivity
      .persist(() => this.#services.parts.runtime.loadFor(this.#services), { signal })
      .catch(() => undefined);
    const ended = await runtime?.watchToEnd(this.#services, awaited, signal);
    if (ended && !signal.aborted) this.#replies.deliver(ended);
  }

  /** Settles every promise, since the client or its user is gone. With an error, they reject. */
  abandon(left: TurnRecord[], error?: AgentError): void {
    for (const identity of this.#replies.awaited) {
      const { turnId, text } = identity;
      const turn =
        left.find((own) => own.turnId === turnId) ?? newRecord(identity, new Date().toISOString());
      const reply = this.#replies.take(turnId);
      if (!error) reply?.resolve(toAnswer(stop(turn), this.#services.parts));
      else if (error.code === "user_changed" && this.#isNewUsers(turn)) {
        const { conversationId } = this.#justWritten ?? {};
        queueMicrotask(() => this.send(text, conversationId).then(reply?.resolve, reply?.reject));
      } else {
        this.#services.events.emit("message:error", { error });
        reply?.reject(error);
      }
    }
  }

  /** A message that was refused at its first try was written by whoever is signed in now. */
  #isNewUsers({ turnId, unsent, hasWaited, files }: TurnRecord): boolean {
    // Its files were forgotten with the last user, and it mustn't go without them.
    if (files?.length) return false;
    return this.#justWritten?.turnId === turnId && unsent !== undefined && !hasWaited;
  }

  /** Answers the open conversation's oldest question, if one waits, and gives the turn that asked. */
  #answerWith(text: string): TurnRecord | undefined {
    const { questions, turns } = this.#services;
    const entry = questions.waiting.find(
      ({ asked }) => asked.conversationId === this.#conversation.id,
    );
    if (!entry?.turnId || JSON.stringify(text).length > ANSWER_CHARACTERS) return undefined;
    questions.answer(entry.asked.invocationId, text);
    return turns.get(entry.turnId);
  }

  /** A new message ends a turn that waits for a person, or for another tab, and goes to the model. */
  #makeWay(): void {
    const { turns, approvals, questions } = this.#services;
    for (const turn of this.#conversation.turns) {
      const { turnId } = turn;
      const waiting = approvals.waiting.filter((entry) => entry.turnId === turnId);
      if (waiting.length > 0 || questions.waiting.some((entry) => entry.turnId === turnId)) {
        const direct = waiting.filter(({ asked }) => !asked.scriptId);
        const declined = Object.fromEntries(
          direct.map(({ asked }) => [asked.invocationId, WROTE_INSTEAD]),
        );
        turns.change(turnId, (own) => stop({ ...own, results: { ...own.results, ...declined } }));
      } else if (!isOwn(turn) && turn.server?.status === "WAITING") {
        // The server would end it anyway, but only this browser's journal knows what ran.
        this.#ownTurns().take(turnId, (other) => ({
          ...stop(continueFailed(other)),
          silent: true,
        }));
      }
    }
  }

  #stop(turn: TurnRecord): Promise<void> {
    if (isOwn(turn)) this.#services.turns.change(turn.turnId, stop);
    else this.#ownTurns().take(turn.turnId, stop);
    return this.#ownTurns().untilFinished(turn.turnId);
  }
}

function nothingToRetry(): AgentError {
  return invalidRequest("nothing_to_retry", "The last turn didn't fail.");
}
