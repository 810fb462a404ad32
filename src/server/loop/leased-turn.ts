import { AsyncResource } from "node:async_hooks";
import { pause } from "../../base/waiting.js";
import { UnavailableError } from "../base/errors.js";
import type { Transition } from "../turn/transitions.js";
import { callId, countCalls, type Turn } from "../turn/turn.js";
import type { TurnWriter } from "../turn/turn-writer.js";
import { StepPreview, type WrittenCall } from "./step-preview.js";

/** How often a write is tried while the database is away, so that a blip costs no step or result. */
const WRITE_TRIES = 20;

const ENDED = new DOMException(
  "The turn was stopped, or is no longer this server's.",
  "AbortError",
);

/** This server's hold on a running turn. It ends, and its signal aborts, once the lease is lost. */
export class LeasedTurn {
  turn: Turn;
  /** The text of the current attempt so far. */
  draft = "";
  preview: StepPreview = new StepPreview();
  readonly lease: number;
  readonly #writer: TurnWriter;
  readonly #controller = new AbortController();
  readonly #unsubscribe: () => void;
  /** Abort listeners are a tool's or a model's code, and whoever ends the turn may be another user. */
  readonly #ownContext = new AsyncResource("pagehand.turn");
  #firstTextAt: number | undefined;

  constructor(turn: Turn, writer: TurnWriter) {
    this.turn = turn;
    this.lease = turn.lease;
    this.#writer = writer;
    this.#unsubscribe = writer.subscribe(turn.id, (news) => {
      if (news.type === "turn") this.#see(news.turn);
      else if (news.type === "hint") this.refresh();
    });
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  appendText(delta: string): void {
    this.draft += delta;
    if (delta) this.#firstTextAt ??= Date.now();
    this.#writer.publish(this.turn.id, { type: "text" });
  }

  appendReasoning(delta: string): void {
    this.preview.reasoning += delta;
    this.#writer.publish(this.turn.id, { type: "text" });
  }

  /** Shows the step's nth call, as far as it is written. */
  previewCall(index: number, call: Omit<WrittenCall, "id">): void {
    this.preview.writeCall({ id: callId(this.turn.id, countCalls(this.turn) + index), ...call });
    this.#writer.publish(this.turn.id, { type: "text" });
  }

  /** Makes a transition under the lease, and throws if that is lost. */
  async write(transition: Transition): Promise<void> {
    for (let tries = 1; ; tries++) {
      this.signal.throwIfAborted();
      try {
        let held = false;
        const { turn } = await this.#writer.change(this.turn, (current) => {
          held = this.#holds(current);
          const next = held ? transition(current) : current;
          // The time rides along with the next write, and costs none of its own.
          return next === current
            ? next
            : { ...next, firstTextAt: next.firstTextAt ?? this.#firstTextAt };
        });
        this.#see(turn);
        if (!held) this.signal.throwIfAborted();
        return;
      } catch (error) {
        if (!(error instanceof UnavailableError) || tries === WRITE_TRIES) throw error;
        await pause(500, this.signal);
      }
    }
  }

  /** Reads the turn again, since it may have been stopped or deleted through another server. */
  refresh(): void {
    this.#writer.read(this.turn.id).then(
      (stored) => (stored ? this.#see(stored.turn) : this.end()),
      () => {},
    );
  }

  end(): void {
    this.#unsubscribe();
    this.#ownContext.runInAsyncScope(() => this.#controller.abort(ENDED));
  }

  #holds(turn: Turn): boolean {
    return turn.status === "RUNNING" && turn.lease === this.lease;
  }

  #see(turn: Turn): void {
    if (turn.revision <= this.turn.revision) return;
    if (turn.attempt !== this.turn.attempt) {
      this.draft = "";
      this.preview = new StepPreview();
    }
    this.turn = turn;
    if (!this.#holds(turn)) this.end();
  }
}
