import { randomId } from "../base/random-id.js";
import { defer, pause } from "../base/waiting.js";
import type { AgentError } from "../protocol/errors.js";
import { ConversationView } from "./conversation-view.js";
import { inBrowser, isHidden } from "./page/page-lifecycle.js";
import type { Services } from "./services.js";
import type { Message } from "./snapshot.js";
import { TurnQueue } from "./turn-queue.js";

/** A stalled image must not hold a turn back for ever. */
const LOAD_MS = 10_000;

/** Ties the queue and the open conversation to the life of the page, the other tabs and the user. */
export class Session {
  readonly view: ConversationView;
  readonly queue: TurnQueue;
  readonly #services: Services;
  readonly #destroyed = new AbortController();
  readonly #registered = defer();
  #channel: BroadcastChannel | undefined;
  #started = false;

  constructor(services: Services) {
    this.#services = services;
    this.view = new ConversationView(services, {
      ownTurns: () => this.queue.jobs.map(({ turn }) => turn),
      tellOthers: (conversationId) => this.#channel?.postMessage(conversationId),
    });
    this.queue = new TurnQueue(services, this.view);
  }

  /** Aborts when the client is destroyed. */
  get signal(): AbortSignal {
    return this.#destroyed.signal;
  }

  /** Reads what the tab has stored. An unfinished turn still waits for `resume`. */
  start(): void {
    if (this.#started || this.signal.aborted) return;
    this.#started = true;
    this.#services.lifecycle.listen(
      {
        onHide: () => this.#close(),
        onRestore: () => this.#open(),
        onVisibility: () => (isHidden() ? this.view.loading || this.view.pause() : this.#recheck()),
      },
      this.signal,
    );
    this.#open();
  }

  resume(): void {
    this.start();
    this.#registered.resolve();
  }

  /** Resumes after `load` and a pause in registrations. */
  async resumeWhenReady(): Promise<void> {
    this.start();
    const loaded = new AbortController();
    addEventListener("load", () => loaded.abort(), { signal: loaded.signal });
    if (document.readyState !== "complete") await pause(LOAD_MS, loaded.signal);
    await pause(100);
    await this.#services.offer.settle(Number.NEGATIVE_INFINITY, 2_000, this.signal);
    this.resume();
  }

  send(text: string, conversationId?: string, turnId = randomId()): Promise<Message> {
    const { view, queue } = this;
    if (conversationId !== undefined && conversationId !== view.id) {
      view.select(conversationId);
      view.refresh();
    }
    if (view.id === undefined) view.select(randomId(), true);
    view.clearFailure();
    queue.declineApprovals();
    const unsent = { opens: this.#services.memory.tab.isNew };
    return queue.send({ turnId, conversationId: view.id as string, text, unsent }, () =>
      this.send(text, conversationId),
    );
  }

  /** Stops this tab's turn, or else the one that it is watching. */
  async stop(): Promise<void> {
    this.resume();
    const job = this.queue.jobs.find(({ entry }) => !entry.stop);
    if (job) return this.queue.stop(job);
    const turn = this.view.turns.find(({ status }) => status === "RUNNING" || status === "WAITING");
    if (!turn) return;
    const { id: turnId, conversationId, text } = turn;
    await this.queue.send({ turnId, conversationId, text, stop: true }).catch(() => {});
  }

  async delete(conversationId: string): Promise<void> {
    const jobs = this.queue.jobs.filter(({ turn }) => turn.conversationId === conversationId);
    await Promise.all(jobs.map((job) => this.queue.stop(job)));
    await this.#services.transport.json(`/conversations/${encodeURIComponent(conversationId)}`, {
      method: "DELETE",
    });
    if (conversationId === this.view.id) this.view.select(undefined);
    this.#channel?.postMessage(conversationId);
  }

  /** Signs out, in the other tabs too. */
  reset(): void {
    const { transport, memory } = this.#services;
    // The server may no longer accept it, but if it does, the model stops at once.
    const { conversationId, turnId } = this.queue.jobs[0]?.entry ?? {};
    if (turnId)
      transport.json("/stop", { method: "POST", body: { conversationId, turnId } }).catch(() => {});
    this.forget();
    memory.newVisitor();
    this.#channel?.postMessage(null);
  }

  /** Drops all that the page has of its user. `error` is how the server showed that they are gone. */
  forget(error?: AgentError): void {
    const { memory, approvals, events, changed } = this.#services;
    const turnIds = this.queue.jobs.map(({ turn }) => turn.id);
    this.queue.abandon(error);
    for (const { invocationId } of approvals.list)
      approvals.answer(invocationId, { approved: false });
    this.#discardJournals(memory.forgetUser() ? undefined : turnIds).catch(() => {});
    this.view.show(undefined);
    if (error?.statusCode === 401) this.view.error = error;
    // Naming no conversation has each other tab ask about its own, which may be the next user's.
    if (error) this.#channel?.postMessage(undefined);
    changed();
    events.emit("user:change", undefined);
  }

  /** An unfinished turn stays in the outbox, for the next client or page. */
  destroy(): void {
    this.#destroyed.abort();
    this.queue.abandon();
    this.#close();
    this.#services.memory.release();
  }

  /** Only this tab's, if another tab may already have a turn of the next user. */
  async #discardJournals(turnIds: string[] | undefined): Promise<void> {
    const { memory, loadRuntime } = this.#services;
    if (!turnIds) indexedDB.deleteDatabase(memory.serverKey);
    else if (turnIds[0]) await (await loadRuntime()).Journal.discard(memory.serverKey, turnIds);
  }

  #open(): void {
    const { memory } = this.#services;
    const { conversationId, isNew } = memory.tab;
    this.view.show(conversationId, isNew);
    this.queue.open(this.#registered.promise);
    // Later, so that `getToken` isn't asked before the app has finished making its client.
    queueMicrotask(() => this.signal.aborted || this.view.refresh());
    if (!inBrowser()) return;
    this.#channel = new BroadcastChannel(memory.serverKey);
    this.#channel.onmessage = ({ data }) => (data === null ? this.forget() : this.#recheck(data));
  }

  #close(): void {
    this.queue.close();
    this.view.pause();
    this.#channel?.close();
    this.#channel = undefined;
  }

  /** Something may have happened to a conversation elsewhere. */
  #recheck(conversationId = this.view.id): void {
    const [job] = this.queue.jobs;
    if (job?.turn.conversationId === conversationId) job?.recheck?.();
    if (conversationId === this.view.id && !isHidden()) this.view.refresh();
  }
}
