import { childController, unlessAborted } from "../../base/waiting.js";
import { fitTexts } from "../../functions/fit-texts.js";
import { AgentError } from "../../protocol/errors.js";
import type { TurnEvent, TurnRequest, WireTurn } from "../../protocol/wire.js";
import { Journal } from "../calls/journal.js";
import { isTransient } from "../http/connectivity.js";
import { Transport } from "../http/transport.js";
import { DEFAULT_SEND_MS } from "../options.js";
import type { Part } from "../part.js";
import type { Services } from "../services.js";
import { takeAnnouncements } from "./announcements.js";
import { showNotice } from "./next-action.js";
import { receive } from "./receive.js";
import { isOver, type Transition, type TurnRecord } from "./turn-record.js";

/** A turn waits out a rate limit for this long at most. After a longer one it would act unwatched. */
const LONGEST_RETRY_AFTER_S = 60;

const LOAD_TRIES = 5;

/** This page's hold on a turn. All effects go through it, and none does once the hold has ended. */
export class ActingTurn {
  record: TurnRecord;
  journal = Journal.inMemory();
  readonly services: Services;
  readonly transport: Transport;
  /** Aborts when the page goes away or its user does. Nothing is then written or sent any more. */
  readonly holdSignal: AbortSignal;
  /** Also aborts when the turn is stopped, given up or ended, and so calls off its calls. */
  readonly workSignal: AbortSignal;

  constructor(record: TurnRecord, services: Services, holdSignal: AbortSignal) {
    const work = childController(holdSignal);
    this.record = record;
    this.services = services;
    this.transport = new Transport(services);
    this.holdSignal = holdSignal;
    this.workSignal = work.signal;

    const follow = (latest: TurnRecord | undefined): void => {
      if (latest?.turnId !== record.turnId) return;
      this.record = latest;
      if (latest.stop || latest.failure || isOver(latest)) work.abort();
    };
    services.turns.subscribe((_, after) => follow(after), holdSignal);
    follow(record);
  }

  /** Cuts an outcome to size. In a page that has run no script, any report has been cut already. */
  get fit(): typeof fitTexts {
    return this.services.parts.scripts.loaded?.fitOutcome ?? fitTexts;
  }

  change(transition: Transition): void {
    if (!this.holdSignal.aborted) this.services.turns.change(this.record.turnId, transition);
  }

  receive(event: TurnEvent): void {
    this.change((turn) => receive(turn, event));
    this.announce();
  }

  /** Tells the app's listeners what is new. */
  announce({ atEnd = false } = {}): void {
    if (this.holdSignal.aborted) return;
    const { turn, announcements } = takeAnnouncements(this.record, atEnd);
    this.change(() => turn);
    for (const { event, payload } of announcements) {
      if (event === "warning") this.services.warn(payload.code, payload.message);
      else if (!turn.silent) this.services.events.emit(event, payload);
    }
  }

  /** Makes one request that is answered with the turn as it then stands. */
  async post(path: "/progress" | "/stop", body: TurnRequest, signal: AbortSignal): Promise<void> {
    const request = { method: "POST", body, signal } as const;
    const { turn } = await this.transport.json<{ turn: WireTurn }>(path, request);
    this.receive({ type: "turn", turn });
  }

  /** Repeats a request until it gets an answer that isn't "try again". */
  persist<Reply>(request: () => Promise<Reply>, signal: AbortSignal): Promise<Reply> {
    const { connectivity, options } = this.services;
    const deadline = Date.now() + (options.limits?.sendMs ?? DEFAULT_SEND_MS);
    return connectivity.persist(request, {
      signal,
      mayRepeat: (error, failures) => this.#mayRepeat(error, failures, deadline),
      progress: () => `${this.record.server?.revision} ${this.record.draft.length}`,
    });
  }

  /**
   * Fetches a part that a call needs. That is done before the call's claim, so that a reload during
   * the download costs nothing. While the agent's server can't be reached either, a failure only
   * means waiting. Otherwise it rejects with the code `load_failed`.
   */
  async load<Code>(part: Part<Code>): Promise<Code> {
    let tries = 0;
    const download = (): Promise<Code> =>
      part.loadFor(this.services).catch(async (error) => {
        const { conversationId, server } = this.record;
        // Only to learn if the network is up. If it isn't, this throws, and the try doesn't count.
        await this.transport.turns(conversationId, server?.position, this.workSignal);
        // `persist` repeats after `error`, which means "offline", and gives up at its cause.
        throw ++tries < LOAD_TRIES ? error : error.cause;
      });
    try {
      return (
        part.loaded ??
        (await unlessAborted(this.persist(download, this.workSignal), this.workSignal))
      );
    } catch (cause) {
      const message = "A part of Pagehand didn't load. Reload the page.";
      throw new AgentError({ type: "api_error", code: "load_failed", message, cause });
    }
  }

  #mayRepeat(error: unknown, failures: number, deadline: number): boolean {
    if (!(error instanceof AgentError)) return false;
    const { code, message, statusCode, retryAfter = 0 } = error;
    const { unsent, retry } = this.record;
    // A turn that has begun keeps trying for ever. One that hasn't can still fail with no harm.
    const hasBegun = !unsent && retry === undefined;
    if (!hasBegun && Date.now() > deadline) return false;

    if (!this.record.hasWaited) this.change((turn) => ({ ...turn, hasWaited: true }));
    // A wrong address looks the same as being offline, and would mean two minutes of silence.
    if (unsent && failures === 0 && code === "unreachable") this.services.warn(code, message);
    if (isTransient(error)) return true;
    const isBusy = statusCode === 429 && hasBegun && retryAfter <= LONGEST_RETRY_AFTER_S;
    if (!isBusy && code !== "turn_running") return false;
    this.change((turn) => showNotice(turn, "busy"));
    return true;
  }
}
