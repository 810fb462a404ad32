import { type Deferred, defer } from "../../base/waiting.js";
import type { App } from "../services.js";
import type { Message } from "../snapshot.js";
import { requestError, toAnswer } from "../turn/to-messages.js";
import { stop } from "../turn/transitions.js";
import { newRecord, type TurnIdentity, type TurnRecord } from "../turn/turn-record.js";

/** The promises of `sendMessage` and its kin, which settle when their turns end. */
export class Replies {
  readonly #app: App;
  readonly #awaited = new Map<string, { turn: TurnIdentity; reply: Deferred<Message> }>();

  constructor(app: App) {
    this.#app = app;
  }

  get awaited(): TurnIdentity[] {
    return Array.from(this.#awaited.values(), ({ turn }) => turn);
  }

  expect({ turnId, conversationId, text }: TurnIdentity): Promise<Message> {
    const reply = this.#awaited.get(turnId)?.reply ?? defer<Message>();
    this.#awaited.set(turnId, { turn: { turnId, conversationId, text }, reply });
    return reply.promise;
  }

  /** Resolves every promise as if its turn was stopped, since the client or its user is gone. */
  abandon(left: TurnRecord[]): void {
    for (const { turn, reply } of this.takeAll(left))
      reply.resolve(toAnswer(stop(turn), this.#app.parts));
  }

  /** Gives every promise to the caller, who must settle it, with its turn as it was left. */
  takeAll(left: TurnRecord[]): { turn: TurnRecord; reply: Deferred<Message> }[] {
    const taken = Array.from(this.#awaited.values(), ({ turn, reply }) => {
      const own = left.find(({ turnId }) => turnId === turn.turnId);
      return { turn: own ?? newRecord(turn, new Date().toISOString()), reply };
    });
    this.#awaited.clear();
    return taken;
  }

  /** Tells the app's listeners how a turn ended, and then whoever awaits it. */
  deliver(turn: TurnRecord): void {
    const reply = this.#awaited.get(turn.turnId)?.reply;
    this.#awaited.delete(turn.turnId);
    const message = toAnswer(turn, this.#app.parts);
    const error = requestError(turn);
    if (error) {
      if (!turn.silent) this.#app.events.emit("message:error", { error });
      reply?.reject(error);
    } else {
      if (!turn.silent) this.#app.events.emit("message:complete", message);
      reply?.resolve(message);
    }
  }
}
