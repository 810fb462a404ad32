import { defer } from "../../base/waiting.js";
import type { AgentError } from "../../protocol/errors.js";
import { Waitlist } from "../calls/waitlist.js";
import { filesDatabase, PageFiles } from "../files/page-files.js";
import { tendFiles } from "../files/tend-files.js";
import { Connectivity } from "../http/connectivity.js";
import type { AgentClientOptions } from "../options.js";
import type { App, Services } from "../services.js";
import { Handover } from "../tab/handover.js";
import { OtherTabs } from "../tab/other-tabs.js";
import { Outbox } from "../tab/outbox.js";
import { inBrowser, isHidden, PageLifecycle } from "../tab/page-lifecycle.js";
import { ParkedTurns } from "../tab/parked-turns.js";
import { Readiness } from "../tab/readiness.js";
import { TabMemory } from "../tab/tab-memory.js";
import { requestError } from "../turn/to-messages.js";
import { isOver, type TurnRecord } from "../turn/turn-record.js";
import { TurnStore } from "../turn/turn-store.js";
import type { UndoSite } from "../undo/undo-run.js";
import { Chat } from "./chat.js";
import { OpenConversation } from "./open-conversation.js";
import { OwnTurns } from "./own-turns.js";
import { Replies } from "./replies.js";

/** A client's dealings with one server. It ties the turns to the life of the page and of its user. */
export class Session {
  readonly services: Services;
  readonly conversation: OpenConversation;
  readonly chat: Chat;
  readonly otherTabs: OtherTabs;
  readonly #parked: ParkedTurns;
  readonly #replies: Replies;
  readonly #destroyed = new AbortController();
  readonly #ready = defer();
  #ownTurns: OwnTurns;
  /** Aborts when the page is hidden away, or its user goes. Undefined before the start. */
  #visit: AbortController | undefined;

  /** Touches no storage and sends nothing until `start`. */
  constructor(options: AgentClientOptions, app: App) {
    const memory = new TabMemory(options);
    this.services = {
      ...app,
      options,
      memory,
      turns: new TurnStore(),
      approvals: new Waitlist(app.changed),
      questions: new Waitlist(app.changed),
      lifecycle: new PageLifecycle(),
      readiness: new Readiness(app.declarations, memory),
      connectivity: new Connectivity(app.changed),
      files: new PageFiles(memory, app.changed, this.signal),
      handover: new Handover(memory),
      undoMemory: new Map(),
      onUserKnown: (owner) => this.#recognize(owner),
      onUserGone: (error) => this.#forgetUser(error),
    };
    this.otherTabs = new OtherTabs(memory.serverKey);
    this.#parked = new ParkedTurns(memory);
    this.#replies = new Replies(app);
    this.#ownTurns = this.#newOwnTurns();
    this.conversation = new OpenConversation(this.services);
    this.chat = new Chat(this.services, this.conversation, this.#replies, () => this.#ownTurns);
    this.services.turns.subscribe((before, after) => this.#onChange(before, after), this.signal);
  }

  /** Aborts when the session is destroyed. */
  get signal(): AbortSignal {
    return this.#destroyed.signal;
  }

  get hasStoredConversation(): boolean {
    const { memory, files } = this.services;
    return memory.peek(
      () =>
        !!memory.tab.conversationId ||
        files.hasStoredDraft ||
        new Outbox(memory).read().length > 0 ||
        this.#parked.any,
    );
  }

  /** Reads what the tab has stored. An unfinished turn still waits for `resume`. */
  start(): void {
    if (this.#visit || this.signal.aborted) return;
    const hooks = {
      onHide: () => this.#leave(),
      onRestore: () => this.#arrive(),
      onVisibility: () => this.#onVisibility(),
    };
    this.services.lifecycle.listen(hooks, this.signal);
    this.#arrive();
  }

  resume(): void {
    this.start();
    this.#ready.resolve();
  }

  /** What undoing a call needs of a session that has started. */
  undoSite(callId: string): UndoSite {
    const { signal } = this.#visit as AbortController;
    const tellOtherTabs = (id: string): void => this.otherTabs.tellChange(id);
    return { services: this.services, callId, signal, tellOtherTabs };
  }

  /** Signs out, in the other tabs too. */
  reset(): void {
    this.#signOut();
    this.services.memory.newVisitor();
    this.otherTabs.tellSignOut();
  }

  /** An unfinished turn stays in the outbox, for the next client or page. */
  destroy(): void {
    if (this.#visit && !this.signal.aborted) this.chat.abandon(this.#leave());
    this.#destroyed.abort();
    this.services.memory.release();
  }

  /** The page has loaded, has come back from the cache, or has a new user. */
  #arrive(): void {
    const { memory, turns } = this.services;
    this.#visit = new AbortController();
    const { signal } = this.#visit;
    const { conversationId, isNew } = memory.tab;
    turns.remove(() => true);
    this.services.files.open(signal);
    this.conversation.show(conversationId, { isNew });
    this.#ownTurns = this.#newOwnTurns();
    this.#ownTurns.open(this.#ready.promise);
    this.otherTabs.listen(
      { onChange: (id) => this.#recheck(id), onSignOut: () => this.#signOut() },
      signal,
    );
    // Later, so that `getToken` isn't asked before the app has finished making its client.
    queueMicrotask(() => {
      if (signal.aborted) return;
      void this.conversation.refresh();
      if (this.services.files.hasStoredDraft) tendFiles(this.services);
      const askWhoItIs = async (): Promise<unknown> =>
        (await this.services.parts.runtime.load()).listConversations(this.services, { limit: 1 });
      void this.#parked.awaitUser(askWhoItIs, signal);
      for (const turn of this.#replies.awaited) void this.chat.awaitEnding(turn, signal);
    });
  }

  /** Returns the turns that it leaves to the next page. */
  #leave(): TurnRecord[] {
    const left = this.#ownTurns.close();
    if (inBrowser()) this.services.readiness.noteLeaving(left.length > 0);
    this.conversation.pause();
    this.#visit?.abort();
    return left;
  }

  #newOwnTurns(): OwnTurns {
    return new OwnTurns(this.services, {
      onFinished: (turn) => this.#onFinished(turn),
      onConceded: (turn) => {
        // Another tab's turn shows only once the server has it.
        if (!turn.server) this.services.turns.remove((other) => other === turn);
        void this.conversation.refresh();
        if (this.#visit) void this.chat.awaitEnding(turn, this.#visit.signal);
      },
    });
  }

  #onChange(before: TurnRecord | undefined, after: TurnRecord | undefined): void {
    if (before?.unsent?.replaces && after?.server) this.conversation.dropReplaced(after);
    this.services.changed();
    for (const [callId, { status }] of Object.entries(after?.server?.undos ?? {})) {
      if (status !== "running") continue;
      const site = this.undoSite(callId);
      this.services.parts.undo.load().then(({ followUndo }) => followUndo(site), console.error);
    }
    const wasAsking = before?.role === "acting" && (before.unsent || before.retry !== undefined);
    if (!wasAsking || !after?.server || after.server === before.server) return;
    if (after.conversationId === this.conversation.id)
      this.services.memory.update({ isNew: false });
    this.otherTabs.tellChange(after.conversationId);
  }

  #onFinished(turn: TurnRecord): void {
    const { conversation } = this;
    this.otherTabs.tellChange(turn.conversationId);
    if (turn.conversationId === conversation.id && !turn.silent) {
      const error = requestError(turn);
      const { position = 0, follows, status } = turn.server ?? {};
      const index = conversation.turns.indexOf(turn);
      const isOutOfStep =
        index !== position ||
        (follows !== undefined && follows !== conversation.turns[index - 1]?.turnId);
      // What ended it elsewhere may have been an edit.
      const wasStoppedElsewhere = status === "CANCELED" && !turn.stop;
      const hasUnfinished = conversation.turnElsewhere !== undefined;
      if (error?.code === "conversation_not_found") this.chat.leaveDeleted(turn);
      else if (error?.type === "conflict_error") void conversation.refresh();
      else if (isOver(turn) && (isOutOfStep || wasStoppedElsewhere || hasUnfinished))
        void conversation.refresh();
      conversation.error = error;
      this.services.changed();
    }
    this.#replies.deliver(turn);
  }

  #onVisibility(): void {
    if (!isHidden()) this.#recheck(this.conversation.id);
    else if (!this.conversation.loading) this.conversation.pause();
  }

  /** Something may have happened elsewhere to a conversation, or with none named to any. */
  #recheck(conversationId: string | undefined): void {
    if (this.#visit?.signal.aborted) return;
    this.#ownTurns.recheck(conversationId);
    const isOpen = conversationId === undefined || conversationId === this.conversation.id;
    if (isOpen && !isHidden()) void this.conversation.refresh();
  }

  /** The server has said who the user is. If they left results behind, their turns go on. */
  #recognize(owner: string): void {
    this.services.memory.update({ owner });
    const parked = this.#parked.take(owner);
    if (!parked[0]) return;
    this.#ownTurns.inherit(parked, this.#ready.promise);
    if (this.conversation.id !== undefined) return;
    this.conversation.select(parked[0].conversationId);
    void this.conversation.refresh();
  }

  #signOut(): void {
    const { turns, memory } = this.services;
    const { owner, secret = memory.visitorSecret } = memory.tab;
    // The server never heard of a message that is still in the queue.
    const begun = turns.own.filter((turn) => !turn.queued);
    const stopAll = ({ stopAtSignOut }: typeof import("../parts/runtime.js")): void => {
      for (const turn of begun) void stopAtSignOut(this.services, turn, { owner, secret });
    };
    // At once if it can be, since the app may be about to drop the user's token.
    const runtime = this.services.parts.runtime.loaded;
    if (runtime) stopAll(runtime);
    else if (begun.length > 0) this.services.parts.runtime.load().then(stopAll, () => {});
    this.#parked.take(undefined);
    this.#forgetUser();
  }

  /** Drops all that the page has of its user. `error` is how the server showed that they are gone. */
  #forgetUser(error?: AgentError): void {
    const { memory, approvals, events } = this.services;
    const { owner } = memory.tab;
    const turns = this.#ownTurns.discard();
    for (const { asked } of approvals.waiting)
      approvals.answer(asked.invocationId, { approved: false });

    // Nobody has taken their place, so they may well be back.
    const mayReturn = error?.statusCode === 401 && owner !== undefined;
    const parked = mayReturn ? this.#parked.park(owner, turns) : [];
    const isFirstToForget = memory.forgetUser();
    const forgotten = turns.filter((turn) => !parked.some(({ turnId }) => turnId === turn.turnId));
    // All of the database goes, unless it may hold a parked turn or one of the next user's.
    this.#discardJournals(isFirstToForget && parked.length === 0 ? undefined : forgotten);

    this.services.files.forget();
    if (isFirstToForget && parked.length === 0) this.#deleteDatabase(filesDatabase(memory));
    this.services.undoMemory.clear();
    if (isFirstToForget) this.#deleteDatabase(`${memory.serverKey}:undo`);

    this.#visit?.abort();
    this.#arrive();
    this.chat.abandon(turns, error);
    if (error?.statusCode === 401) this.conversation.error = error;
    // Each other tab asks about its own conversation, which may already be the next user's.
    if (error) this.otherTabs.tellChange(undefined);
    events.emit("user:change", undefined);
  }

  #deleteDatabase(name: string): void {
    try {
      indexedDB.deleteDatabase(name);
    } catch {
      // Where there is no IndexedDB, or it is forbidden, nothing was stored.
    }
  }

  /** A failure is let pass: old journals are also swept whenever a turn ends. */
  #discardJournals(turns: TurnRecord[] | undefined): void {
    const { serverKey } = this.services.memory;
    const discard = async (): Promise<void> => {
      if (!turns) indexedDB.deleteDatabase(serverKey);
      else if (turns.length > 0) {
        const { Journal } = await this.services.parts.runtime.load();
        await Journal.discard(
          serverKey,
          turns.map(({ turnId }) => turnId),
        );
      }
    };
    discard().catch(() => {});
  }
}
