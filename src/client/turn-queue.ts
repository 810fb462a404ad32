import { type Deferred, defer, unlessAborted } from "../base/waiting.js";
import { AgentError, toError } from "../protocol/errors.js";
import { backOff, sendDeadline } from "./backoff.js";
import type { ConversationView } from "./conversation-view.js";
import type { Runtime } from "./load-runtime.js";
import { catchUp, holdTurn, inheritTurn, type OutboxEntry, setHandedOver } from "./outbox.js";
import type { Services } from "./services.js";
import type { Message } from "./snapshot.js";
import { TurnJob } from "./turn-job.js";

export type NewEntry = Omit<OutboxEntry, "results" | "approved" | "released" | "version">;

interface Waiter extends Deferred<Message> {
  entry: OutboxEntry;
  /** Sends the message again, if it turns out that a new user wrote it. */
  resend?(): Promise<Message>;
}

/** This tab's unfinished turns. They run one at a time, and pass from each page to the next. */
export class TurnQueue {
  /** The first is the one in progress. */
  jobs: TurnJob[] = [];
  readonly #services: Services;
  readonly #view: ConversationView;
  readonly #waiters = new Map<string, Waiter>();
  #page = new AbortController();

  constructor(services: Services, view: ConversationView) {
    this.#services = services;
    this.#view = view;
  }

  /** Takes over what the tab's last page left. Nothing of that is sent before `registered`. */
  open(registered: Promise<void>): void {
    this.#page = new AbortController();
    const { memory } = this.#services;
    const entries = memory.readOutbox<OutboxEntry>();
    // Back from the page cache, this page may still be awaiting a turn that a later page finished.
    for (const { entry } of this.#waiters.values()) {
      if (entries.some(({ turnId }) => turnId === entry.turnId)) continue;
      const version = memory.versions[entry.turnId] ?? 0;
      entries.unshift({ ...entry, unsent: undefined, results: {}, handedOver: true, version });
    }
    for (const entry of entries) {
      const job = this.#add(entry);
      job.ready = inheritTurn(entry, memory, job.life.signal).then(async (won) => {
        if (!won || job.life.signal.aborted) return false;
        job.isOurs = true;
        setHandedOver(entry, memory, false);
        job.save();
        holdTurn(entry, job.life.signal);
        await registered;
        return true;
      });
    }
    this.#runFirst();
  }

  /** The page is going away: everything ends now, and the outbox passes to the next page. */
  close(): void {
    this.#page.abort();
    for (const { entry } of this.jobs.filter(({ isOurs }) => isOurs)) {
      setHandedOver(entry, this.#services.memory, true);
      this.#save();
    }
    this.jobs = [];
  }

  /** Resolves or rejects when the turn ends. */
  send(fields: NewEntry, resend?: Waiter["resend"]): Promise<Message> {
    const entry = { ...fields, results: {}, approved: [], released: [], version: 0 };
    const isFirst = this.jobs.length === 0;
    const waiter = { ...defer<Message>(), entry, resend: isFirst ? resend : undefined };
    const job = this.#add(entry);
    job.isOurs = true;
    holdTurn(entry, job.life.signal);
    this.#waiters.set(entry.turnId, waiter);
    job.save();
    if (isFirst) this.#runFirst();
    return waiter.promise;
  }

  /** A new message answers the pending approvals with no, and ends their turn to go to the model. */
  declineApprovals(): void {
    const [job] = this.jobs;
    const pending = this.#services.approvals.list.filter(
      ({ invocationId }) => job && invocationId.startsWith(job.turn.id),
    );
    if (!job || pending.length === 0) return;
    const error =
      "The user wrote a new message instead of approving, so this call was declined and did not run.";
    for (const { invocationId, scriptId } of pending) {
      if (!scriptId)
        job.entry.results[invocationId] = { status: "cancelled", code: "declined", error };
    }
    job.stop();
  }

  /** Stops a turn, and resolves once the server knows. */
  async stop(job: TurnJob): Promise<void> {
    job.stop();
    await unlessAborted(defer().promise, job.life.signal).catch(() => {});
  }

  /** Ends every turn for this page. With an error, their promises reject. */
  abandon(error?: AgentError): void {
    const waiters = [...this.#waiters.values()];
    const { jobs } = this;
    this.#waiters.clear();
    this.close();
    this.#page = new AbortController();
    for (const { entry, resend, resolve, reject } of waiters) {
      const job = jobs.find((other) => other.entry === entry);
      const turn = job?.turn ?? this.#view.turnFor(entry);
      turn.setLocal("CANCELED");
      if (!error) resolve(turn.messages[1] as Message);
      else if (
        resend &&
        error.code === "user_changed" &&
        entry.unsent &&
        Number(job?.requests) <= 1
      ) {
        queueMicrotask(() => resend().then(resolve, reject));
      } else {
        this.#services.events.emit("message:error", { error });
        reject(error);
      }
    }
  }

  #add(entry: OutboxEntry): TurnJob {
    const job = new TurnJob(entry, this.#view.turnFor(entry), this.#page.signal, () =>
      this.#save(),
    );
    job.turn.setLocal(this.jobs[0] && "QUEUED");
    this.jobs.push(job);
    return job;
  }

  #save(): void {
    const { memory } = this.#services;
    memory.writeOutbox(
      this.jobs.map(({ entry, isOurs }) => (isOurs ? entry : catchUp(entry, memory))),
    );
  }

  async #runFirst(): Promise<void> {
    const [job] = this.jobs;
    if (!job) return;
    const { turn, life } = job;
    // Any tab may stop a turn.
    const acts = (await job.ready) || job.entry.stop;
    const error = acts ? await this.#drive(job).then(() => undefined, toAgentError) : undefined;
    if (life.signal.aborted) return;

    if (job.isOurs) setHandedOver(job.entry, this.#services.memory, false);
    this.jobs.shift();
    this.#save();
    life.abort();
    life.release();
    turn.setLocal(error && "ERROR", error);
    this.#runFirst();
    if (acts) this.#finish(job, error);
    else this.#view.onLost(turn);
  }

  async #drive(job: TurnJob): Promise<void> {
    const { loadRuntime, options } = this.#services;
    const { signal } = job.life;
    signal.throwIfAborted();
    if (job.entry.stop) job.stop();
    else job.turn.setLocal();

    let runtime: Runtime | undefined;
    for (let failures = 0, deadline = sendDeadline(options); !runtime; failures++) {
      runtime = await loadRuntime().catch(async (error) => {
        if (job.entry.unsent && Date.now() > deadline) throw error;
        await backOff(failures, signal);
        return undefined;
      });
      signal.throwIfAborted();
    }
    await new runtime.TurnDriver(job, this.#services, () => this.#view.onAccepted(job.turn)).run();
  }

  #finish({ turn }: TurnJob, failure: AgentError | undefined): void {
    const { events } = this.#services;
    const message = turn.messages[1] as Message;
    const error = failure ?? message.error;
    const waiter = this.#waiters.get(turn.id);
    this.#waiters.delete(turn.id);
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
