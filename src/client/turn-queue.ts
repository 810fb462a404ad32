import { AgentError, toError } from "../protocol/errors.js";
import { declined } from "../protocol/outcome.js";
import { childController, type Deferred, defer, unlessAborted } from "../protocol/waiting.js";
import type { ConversationView } from "./conversation-view.js";
import { Journal } from "./journal.js";
import { holdTurn, inheritTurn, type OutboxEntry } from "./outbox.js";
import type { Services } from "./services.js";
import type { Message } from "./snapshot.js";
import { TurnDriver } from "./turn-driver.js";

export type NewEntry = Omit<OutboxEntry, "results" | "approved" | "released">;

interface Job {
  driver: TurnDriver;
  /** Aborts when the job is over for this page, which frees its lock. */
  controller: AbortController & { release(): void };
  /** False while it isn't settled whether this page or another tab acts. */
  isOurs: boolean;
  ready: Promise<boolean>;
}

interface Waiter extends Deferred<Message> {
  entry: OutboxEntry;
  /** Sends the message again, if it turns out that a new user wrote it. */
  resend?(): Promise<Message>;
}

/** This tab's unfinished turns. They run one at a time, and pass from each page to the next. */
export class TurnQueue {
  readonly #services: Services;
  readonly #view: ConversationView;
  readonly #waiters = new Map<string, Waiter>();
  #jobs: Job[] = [];
  #active: Job | undefined;
  #life = new AbortController();

  constructor(services: Services, view: ConversationView) {
    this.#services = services;
    this.#view = view;
  }

  get drivers(): TurnDriver[] {
    return this.#jobs.map(({ driver }) => driver);
  }

  /** Takes over what the tab's last page left. Nothing of that is sent before `registered`. */
  open(registered: Promise<void>): void {
    this.#life = new AbortController();
    const entries = this.#services.memory.readOutbox<OutboxEntry>();
    // Back from the page cache, this page may still be awaiting a turn that a later page finished.
    for (const { entry } of this.#waiters.values()) {
      if (entries.some(({ turnId }) => turnId === entry.turnId)) continue;
      entries.unshift({ ...entry, unsent: undefined, results: {}, handedOver: true });
    }
    for (const entry of entries) {
      const job = this.#add(entry);
      job.ready = inheritTurn(entry, job.controller.signal).then(async (won) => {
        if (!won || job.controller.signal.aborted) return false;
        job.isOurs = true;
        entry.handedOver = false;
        this.#save();
        await registered;
        return true;
      });
    }
    this.#runNext();
  }

  /** The page is going away: everything ends now, and the outbox passes to the next page. */
  close(): void {
    if (this.#life.signal.aborted) return;
    this.#life.abort();
    for (const { driver, isOurs } of this.#jobs) driver.entry.handedOver ||= isOurs;
    if (this.#jobs[0]) this.#services.memory.writeOutbox(this.drivers.map(({ entry }) => entry));
    this.#jobs = [];
    this.#active = undefined;
  }

  /** Resolves or rejects when the turn ends. */
  send(fields: NewEntry, resend?: Waiter["resend"]): Promise<Message> {
    const entry = { ...fields, results: {}, approved: [], released: [] };
    const waiter = { ...defer<Message>(), entry, resend: this.#jobs[0] ? undefined : resend };
    const job = this.#add(entry);
    job.isOurs = true;
    holdTurn(entry, job.controller.signal);
    this.#waiters.set(entry.turnId, waiter);
    this.#save();
    this.#runNext();
    return waiter.promise;
  }

  /** A new message answers the pending approvals with no, and ends their turn to go to the model. */
  declineApprovals(): void {
    const driver = this.#active?.driver;
    const { approvals } = this.#services;
    const pending = approvals.list.filter(
      ({ invocationId }) => driver && invocationId.startsWith(driver.turn.id),
    );
    if (!driver || pending.length === 0) return;
    for (const { invocationId, scriptId } of pending) {
      if (!scriptId)
        driver.entry.results[invocationId] = declined("They wrote a new message instead.");
    }
    driver.stop();
  }

  /** Stops a turn, and resolves once the server knows. */
  async stop(driver: TurnDriver): Promise<void> {
    const job = this.#jobs.find((other) => other.driver === driver);
    driver.stop();
    if (job) await unlessAborted(defer().promise, job.controller.signal).catch(() => {});
  }

  /** Ends every turn for this page. With an error, their promises reject. */
  abandon(error?: AgentError): void {
    const waiters = [...this.#waiters.values()];
    const { drivers } = this;
    this.#waiters.clear();
    this.close();
    this.#life = new AbortController();
    for (const { entry, resend, resolve, reject } of waiters) {
      const driver = drivers.find((other) => other.entry === entry);
      const turn = driver?.turn ?? this.#view.turnFor(entry);
      turn.setLocal("CANCELED");
      if (!error) resolve(turn.messages[1] as Message);
      else if (resend && error.code === "user_changed" && entry.unsent && driver?.requests === 1) {
        queueMicrotask(() => resend().then(resolve, reject));
      } else {
        this.#services.events.emit("message:error", { error });
        reject(error);
      }
    }
  }

  #add(entry: OutboxEntry): Job {
    const controller = childController(this.#life.signal);
    const turn = this.#view.turnFor(entry);
    const save = (): void => void (controller.signal.aborted || this.#save());
    const driver = new TurnDriver(entry, turn, this.#services, controller.signal, save);
    const job = { driver, controller, isOurs: false, ready: Promise.resolve(true) };
    turn.setLocal(this.#jobs[0] && "QUEUED");
    this.#jobs.push(job);
    return job;
  }

  #save(): void {
    this.#services.memory.writeOutbox(this.drivers.map(({ entry }) => entry));
  }

  async #runNext(): Promise<void> {
    const [job] = this.#jobs;
    if (!job || this.#active) return;
    this.#active = job;
    const { driver, controller } = job;
    const { turn } = driver;
    const acts = await job.ready;
    let error: AgentError | undefined;
    if (acts && !controller.signal.aborted) {
      await driver
        .run(() => this.#view.onAccepted(turn))
        .catch((thrown) => {
          error = toAgentError(thrown);
        });
    }
    if (controller.signal.aborted) return;

    this.#jobs.shift();
    this.#active = undefined;
    this.#save();
    controller.abort();
    controller.release();
    turn.setLocal(error && "ERROR", error);
    if (acts) this.#finish(driver, error);
    else this.#view.refresh();
    this.#runNext();
  }

  #finish({ turn }: TurnDriver, failure: AgentError | undefined): void {
    const { events, memory } = this.#services;
    const message = turn.messages[1] as Message;
    const error = failure ?? message.error;
    const waiter = this.#waiters.get(turn.id);
    this.#waiters.delete(turn.id);
    // A turn that may still be open keeps its journal, in case it is taken up again.
    if (turn.hasEnded) Journal.discard(memory.serverKey, [turn.id]);
    this.#view.onEnded(turn, error);
    if (error) {
      events.emit("message:error", { error });
      waiter?.reject(error);
    } else {
      events.emit("message:complete", message);
      waiter?.resolve(message);
    }
  }
}

function toAgentError(cause: unknown): AgentError {
  if (cause instanceof AgentError) return cause;
  return new AgentError({
    type: "api_error",
    code: "client_error",
    message: toError(cause).message,
    cause,
  });
}
