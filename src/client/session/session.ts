import { defer } from "../../base/waiting.js";
import { Waitlist } from "../calls/waitlist.js";
import { filesDatabase, PageFiles } from "../files/page-files.js";
import { tendFiles } from "../files/tend-files.js";
import { Connectivity } from "../http/connectivity.js";
import type { AgentClientOptions } from "../options.js";
import type { App, Services } from "../services.js";
import { Handover } from "../tab/handover.js";
import { OtherTabs } from "../tab/other-tabs.js";
import { Outbox } from "../tab/outbox.js";
import { inBrowser, PageLifecycle } from "../tab/page-lifecycle.js";
import type { Parked } from "../tab/parked-turns.js";
import { Readiness } from "../tab/readiness.js";
import { type Cell, TabMemory } from "../tab/tab-memory.js";
import { requestError } from "../turn/to-messages.js";
import type { OutboxEntry, TurnRecord } from "../turn/turn-record.js";
import { TurnStore } from "../turn/turn-store.js";
import { undoDatabase } from "../undo/undo-database.js";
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
  readonly replies: Replies;
  readonly parked: Cell<Parked>;
  /** Resolved once unfinished turns may go on. */
  readonly ready = defer();
  ownTurns: OwnTurns;
  readonly #destroyed = new AbortController();
  /** Undefined before the start. */
  #visit: AbortController | undefined;

  /** Touches no storage and sends nothing until `start`. */
  constructor(options: AgentClientOptions, app: App) {
    const memory = new TabMemory(options);
    // All news from the server comes through the runtime, so it has loaded whenever there is any.
    const { runtime, otherTabs } = app.parts;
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
      onUserKnown: (owner) => {
        memory.update({ owner });
        otherTabs.loaded?.resumeParked(this);
      },
      onUserGone: (error) => runtime.loaded?.loseUser(this, error),
    };
    this.otherTabs = new OtherTabs(memory.serverKey);
    this.parked = memory.tabCell("parked");
    this.replies = new Replies(app);
    this.ownTurns = this.#newOwnTurns();
    this.conversation = new OpenConversation(this.services);
    this.chat = new Chat(this.services, this.conversation, this.replies, () => this.ownTurns);
    this.services.turns.subscribe((before, after) => {
      app.changed();
      if (after?.server) runtime.loaded?.afterNews(this, before, after);
    }, this.signal);
  }

  /** Aborts when the session is destroyed. */
  get signal(): AbortSignal {
    return this.#destroyed.signal;
  }

  /**
   * A visit is the time for which one page shows one user's turns. This aborts when the page is
   * left, or its user goes. Only a session that has started has one.
   */
  get visit(): AbortSignal {
    return (this.#visit as AbortController).signal;
  }

  get hasStoredConversation(): boolean {
    const { memory, files } = this.services;
    return memory.peek(
      () =>
        !!memory.tab.conversationId ||
        files.hasStoredDraft ||
        new Outbox(memory).read().length > 0 ||
        this.parked.get() !== undefined,
    );
  }

  /** Reads what the tab has stored. An unfinished turn still waits for `resume`. */
  start(): void {
    if (this.#visit || this.signal.aborted) return;
    const hooks = {
      onHide: () => this.#leave(),
      onRestore: () => this.#arrive(),
      onVisibility: () => this.services.parts.runtime.loaded?.afterVisibilityChange(this),
    };
    this.services.lifecycle.listen(hooks, this.signal);
    this.#arrive();
  }

  resume(): void {
    this.start();
    this.ready.resolve();
  }

  /** Signs out, in the other tabs too. Resolves once this tab has tried to stop its turns. */
  async reset(): Promise<void> {
    const stops = this.#signOut();
    this.services.memory.newVisitor();
    this.otherTabs.tellSignOut();
    await stops;
  }

  /**
   * Drops all that the page has of its user, and returns their unfinished turns. `park` may keep
   * some of those for the user's return, and says which.
   */
  forgetUser(park: (turns: TurnRecord[]) => OutboxEntry[] = () => []): TurnRecord[] {
    const { memory, approvals, files, undoMemory } = this.services;
    const turns = this.ownTurns.discard();
    for (const { asked } of approvals.waiting)
      approvals.answer(asked.invocationId, { approved: false });

    const parked = park(turns).map(({ turnId }) => turnId);
    const isFirstToForget = memory.forgetUser();
    files.forget();
    undoMemory.clear();
    if (isFirstToForget) deleteDatabase(undoDatabase(this.services));
    // All of a database goes, unless it may hold a parked turn or one of the next user's.
    if (isFirstToForget && parked.length === 0) {
      deleteDatabase(memory.serverKey);
      deleteDatabase(filesDatabase(memory));
    } else
      this.#discardJournals(turns.map(({ turnId }) => turnId).filter((id) => !parked.includes(id)));

    this.#visit?.abort();
    this.#arrive();
    return turns;
  }

  /** An unfinished turn stays in the outbox, for the next client or page. */
  destroy(): void {
    if (this.#visit && !this.signal.aborted) this.replies.abandon(this.#leave());
    this.#destroyed.abort();
    this.services.memory.release();
  }

  /** The page has loaded, has come back from the cache, or has a new user. */
  #arrive(): void {
    const { memory, turns, parts } = this.services;
    this.#visit = new AbortController();
    const { signal } = this.#visit;
    const { conversationId, isNew } = memory.tab;
    turns.remove(() => true);
    this.services.files.open(signal);
    this.conversation.show(conversationId, { isNew });
    this.ownTurns = this.#newOwnTurns();
    this.ownTurns.open(this.ready.promise);
    this.otherTabs.listen(
      {
        onChange: (id) => parts.runtime.loaded?.recheck(this, id),
        onSignOut: () => this.#signOut(),
      },
      signal,
    );
    // Later, so that `getToken` isn't asked before the app has finished making its client.
    queueMicrotask(() => void this.#catchUp(signal));
  }

  /** Takes up whatever was under way before this visit. Where nothing was, nothing is fetched. */
  async #catchUp(signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    const { services } = this;
    const { files, turns, parts } = services;
    void this.conversation.refresh();
    if (files.hasStoredDraft) void tendFiles(services);
    const elsewhere = this.replies.awaited.filter(({ turnId }) => !turns.isOwn(turnId));
    if (elsewhere.length === 0 && !this.parked.get()) return;
    const code = await parts.otherTabs.waitFor(services, signal);
    if (!code || signal.aborted) return;
    for (const turn of elsewhere) void code.awaitEnding(this, turn);
    await code.awaitUser(this, signal);
  }

  /** Returns the turns that it leaves to the next page. */
  #leave(): TurnRecord[] {
    const left = this.ownTurns.close();
    if (inBrowser()) this.services.readiness.noteLeaving(left.length > 0);
    this.conversation.pause();
    this.#visit?.abort();
    return left;
  }

  #newOwnTurns(): OwnTurns {
    return new OwnTurns(this.services, {
      onFinished: (turn) => this.#onFinished(turn),
      onConceded: (turn) => this.services.parts.otherTabs.loaded?.watchConceded(this, turn),
    });
  }

  #onFinished(turn: TurnRecord): void {
    const { conversation, services } = this;
    this.otherTabs.tellChange(turn.conversationId);
    if (turn.conversationId === conversation.id && !turn.silent) {
      services.parts.runtime.loaded?.getBackInStep(this, turn);
      conversation.error = requestError(turn);
      services.changed();
    }
    this.replies.deliver(turn);
  }

  #signOut(): Promise<unknown> {
    const { turns, memory, parts, events } = this.services;
    const { owner, secret = memory.visitorSecret } = memory.tab;
    // The server never heard of a message that is still in the queue.
    const stops = turns.own
      .filter(({ queued }) => !queued)
      .map((turn) =>
        // At once if it can be, since the app may be about to drop the user's token.
        parts.runtime
          .use(this.services, ({ stopAtSignOut }) =>
            stopAtSignOut(this.services, turn, { owner, secret }),
          )
          .catch(() => {}),
      );
    this.parked.set(undefined);
    this.replies.abandon(this.forgetUser());
    events.emit("user:change", undefined);
    return Promise.all(stops);
  }

  /** A failure is let pass: old journals are also swept whenever a turn ends. */
  #discardJournals(turnIds: string[]): void {
    const { memory, parts } = this.services;
    if (turnIds.length === 0) return;
    parts.runtime
      .use(this.services, ({ Journal }) => Journal.discard(memory.serverKey, turnIds))
      .catch(() => {});
  }
}

function deleteDatabase(name: string): void {
  try {
    indexedDB.deleteDatabase(name);
  } catch {
    // Where there is no IndexedDB, or it is forbidden, nothing was stored.
  }
}
