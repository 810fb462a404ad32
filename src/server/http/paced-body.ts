import type { Connection } from "./client-address.js";

/** The most that is handed to the host at once, and so the most that its buffers take from us. */
export const CHUNK_BYTES = 64 * 1024;

/** How often a body looks for a stalled reader, if it has no heartbeat to send more often. */
const CHECK_MS = 10_000;

const encoder = new TextEncoder();

/** Yields a body's text or bytes. If it throws, the response is cut off, so that it can't pass for whole. */
export type Pieces = AsyncGenerator<string | Uint8Array, void>;

export interface PacedBodyOptions {
  /** How long the reader may leave a chunk unread. */
  readerMs: number;
  /** Sent between two pieces, at least this often. */
  heartbeat?: { text: string; everyMs: number };
  connection: Connection | undefined;
}

/** A response's body that is made only as fast as it is read, and is cut off if it isn't read. */
export class PacedBody {
  readonly stream: ReadableStream<Uint8Array>;
  readonly #options: PacedBodyOptions;
  readonly #ended = new AbortController();
  readonly #timer: NodeJS.Timeout;
  #controller!: ReadableStreamDefaultController<Uint8Array>;
  /** Undefined once the body has ended, which frees all that the generator held. */
  #pieces: Pieces | undefined;
  /** What is left of the current piece. */
  #unsent: Uint8Array = new Uint8Array();
  #sentAt = performance.now();

  constructor(makePieces: (body: PacedBody) => Pieces, options: PacedBodyOptions) {
    this.#options = options;
    this.#pieces = makePieces(this);
    this.stream = new ReadableStream({
      start: (controller) => {
        this.#controller = controller;
      },
      pull: () => this.#sendNext().catch(() => this.cutOff()),
      cancel: () => this.#end(),
    });
    const everyMs = Math.min(options.heartbeat?.everyMs ?? CHECK_MS, options.readerMs);
    this.#timer = setInterval(() => this.#check(), everyMs).unref();
  }

  /** Aborts when the body has ended, has lost its reader or has been cut off. */
  get signal(): AbortSignal {
    return this.#ended.signal;
  }

  /** How long the last chunk has been waiting for the reader. 0 once it has been taken. */
  get unreadMs(): number {
    return Number(this.#controller.desiredSize) > 0 ? 0 : performance.now() - this.#sentAt;
  }

  cutOff(): void {
    if (this.signal.aborted) return;
    this.#end();
    // Node's adapter would print a failed stream to the console, so there the socket is closed.
    const response = this.#options.connection?.outgoing;
    if (response) response.destroy();
    else this.#controller.error(new Error("The response was cut off."));
  }

  async #sendNext(): Promise<void> {
    while (this.#unsent.length === 0) {
      const next = await this.#pieces?.next();
      if (!next || this.signal.aborted) return;
      if (next.done) {
        this.#end();
        return this.#controller.close();
      }
      this.#unsent = typeof next.value === "string" ? encoder.encode(next.value) : next.value;
    }
    // A copy, since a view would keep the whole piece alive for as long as a socket holds it.
    this.#send(this.#unsent.slice(0, CHUNK_BYTES));
    this.#unsent =
      this.#unsent.length > CHUNK_BYTES ? this.#unsent.subarray(CHUNK_BYTES) : new Uint8Array();
  }

  #send(chunk: Uint8Array): void {
    this.#sentAt = performance.now();
    this.#controller.enqueue(chunk);
  }

  #check(): void {
    const { readerMs, heartbeat } = this.#options;
    const { unreadMs } = this;
    if (unreadMs >= readerMs) this.cutOff();
    else if (heartbeat && unreadMs === 0 && this.#unsent.length === 0)
      this.#send(encoder.encode(heartbeat.text));
  }

  #end(): void {
    clearInterval(this.#timer);
    // Without a reason, each abort would build an exception with a stack.
    this.#ended.abort(null);
    this.#pieces?.return().catch(() => {});
    this.#pieces = undefined;
    this.#unsent = new Uint8Array();
  }
}
