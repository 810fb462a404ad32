import { childController } from "../base/waiting.js";
import type { OutboxEntry } from "./outbox.js";
import type { TurnState } from "./turn-state.js";

/** One of this tab's unfinished turns, for as long as this page has it. */
export class TurnJob {
  readonly entry: OutboxEntry;
  readonly turn: TurnState;
  /** Aborts when the job is over for this page, after which nothing may be written or sent. */
  readonly life: AbortController & { release(): void };
  /** Aborts on a stop too. */
  readonly work: AbortController;
  /** Writes the entry to the outbox. */
  readonly save: () => void;
  /** False while it isn't settled whether this page acts or another tab does. */
  isOurs = false;
  /** Resolves with whether this page acts, once it may begin. */
  ready = Promise.resolve(true);
  requests = 0;
  /** Set while it is being driven: asks the server whether the turn still stands. */
  recheck: (() => void) | undefined;

  constructor(entry: OutboxEntry, turn: TurnState, page: AbortSignal, save: () => void) {
    this.entry = entry;
    this.turn = turn;
    this.life = childController(page);
    this.work = childController(this.life.signal);
    this.save = () => void (this.life.signal.aborted || save());
  }

  stop(): void {
    this.entry.stop = true;
    this.save();
    this.turn.setLocal("CANCELED");
    this.work.abort();
  }
}
