import type { Context } from "hono";
import type { FilePart } from "../../protocol/files.js";
import { notFound } from "../base/errors.js";
import type { Limits } from "../base/limits.js";
import type { Engine } from "../engine/engine.js";
import { FILE_CHUNK_BYTES } from "../files/file-store.js";
import { accountOf } from "../quotas/quotas.js";
import { type Holder, ResponseMemory } from "../quotas/response-memory.js";
import type { WatchEvent, WatchOptions } from "../runner/watch-turn.js";
import type { Store, TurnSize } from "../turn/store.js";
import type { Caller, Turn } from "../turn/turn.js";
import { turnLength } from "../turn/turn-length.js";
import type { Connection } from "./client-address.js";
import { downloadHeaders } from "./download.js";
import { encodeJson } from "./encode-json.js";
import { CHUNK_BYTES, PacedBody, type Pieces } from "./paced-body.js";

/** A conversation is loaded this much at a time, or a turn at a time where one is larger. */
const BATCH_BYTES = 256 * 1024;

/** A reader that has taken nothing for this long isn't waited for by the account's other responses. */
const STALLED_MS = 2_000;

const JSON_HEADERS = { "content-type": "application/json" };

const EVENT_HEADERS = {
  "content-type": "text/event-stream",
  // `no-transform` keeps compression middleware from buffering it, and the next line nginx.
  "cache-control": "no-store, no-transform",
  "x-accel-buffering": "no",
};

/** How a protocol writes a conversation: an object whose last field lists what the turns become. */
export interface ConversationFormat {
  /** The position of the first turn to send. */
  from: number;
  otherFields?: object;
  listField: string;
  toItems(turn: Turn): object[];
}

export type StreamOptions = Omit<WatchOptions, "signal">;

interface RepliesOptions {
  engine: Pick<Engine, "watch" | "settled" | "meter" | "files">;
  store: Pick<Store, "listTurnSizes" | "listTurns">;
  limits: Limits;
}

export function dataFrame(data: unknown): string {
  return `data: ${JSON.stringify(data)}\n\n`;
}

/** Makes every response that can be large, within `readerMs` and `responseBytesPerUser`. */
export class Replies {
  readonly #options: RepliesOptions;
  readonly #memory: ResponseMemory;

  constructor(options: RepliesOptions) {
    this.#options = options;
    this.#memory = new ResponseMemory(options.limits.responseBytesPerUser);
  }

  /** Follows a turn as server-sent events. `toFrames` yields whole frames. */
  events(
    c: Context,
    watched: Turn,
    options: StreamOptions,
    toFrames: (events: AsyncIterable<WatchEvent>) => Pieces,
  ): Response {
    const { readerMs, heartbeatMs } = this.#options.limits;
    const heartbeat = { text: ":\n\n", everyMs: heartbeatMs };
    const connection: Connection | undefined = c.env;
    const onTakeover = (): void => connection?.waitUntil?.(this.#options.engine.settled());
    const body = new PacedBody(
      (self) => toFrames(this.#watch(self, watched, { ...options, onTakeover })),
      {
        readerMs,
        heartbeat,
        connection,
      },
    );
    return c.body(body.stream, 200, EVENT_HEADERS);
  }

  /** A frame with an id, for an `event` that may hold all of `turn`. */
  async turnFrame(caller: Caller, turn: Turn, id: string, event: object): Promise<string | Buffer> {
    const meter = this.#options.engine.meter(caller);
    if (turnLength(turn) <= BATCH_BYTES)
      return meter.measure(() => `id: ${id}\n${dataFrame(event)}`);
    return encodeJson(event, meter, { before: `id: ${id}\ndata: `, after: "\n\n" });
  }

  async json(c: Context, caller: Caller, value: object): Promise<Response> {
    const json = await encodeJson(value, this.#options.engine.meter(caller));
    if (json.length <= CHUNK_BYTES) return c.body(json.toString(), 200, JSON_HEADERS);
    return this.#pacedJson(c, (body) => {
      this.#memory.hold(accountOf(caller), finishingHolder(body), json.length);
      return only(json);
    });
  }

  /** Sends a whole conversation, of which it loads only a batch of turns at a time. */
  async conversation(
    c: Context,
    caller: Caller,
    conversationId: string,
    format: ConversationFormat,
  ): Promise<Response> {
    const sizes = await this.#options.store.listTurnSizes(conversationId, format.from);
    return this.#pacedJson(c, (body) =>
      this.#writeConversation(body, caller, conversationId, toBatches(sizes), format),
    );
  }

  /** Sends one of the caller's files, of which it loads only a chunk at a time. */
  download(c: Context, caller: Caller, file: FilePart): Response {
    const { readerMs } = this.#options.limits;
    const body = new PacedBody((self) => this.#writeFile(self, caller, file), {
      readerMs,
      connection: c.env,
    });
    return c.body(body.stream, 200, downloadHeaders(file));
  }

  async *#writeFile(body: PacedBody, caller: Caller, file: FilePart): Pieces {
    const held = Math.min(file.size, FILE_CHUNK_BYTES);
    await this.#memory.holdWhenFree(accountOf(caller), finishingHolder(body), held);
    if (!body.signal.aborted) yield* this.#options.engine.files.chunks(caller.owner, file);
  }

  #pacedJson(c: Context, makePieces: (body: PacedBody) => Pieces): Response {
    const { readerMs } = this.#options.limits;
    const body = new PacedBody(makePieces, { readerMs, connection: c.env });
    return c.body(body.stream, 200, JSON_HEADERS);
  }

  /** The turn's events. A stream holds the turn for as long as it is open, however little it sends. */
  async *#watch(
    body: PacedBody,
    watched: Turn,
    options: StreamOptions,
  ): AsyncGenerator<WatchEvent, void> {
    const { signal } = body;
    const holder = streamHolder(body);
    const hold = (turn: Turn): void => this.#memory.hold(watched.account, holder, turnLength(turn));
    hold(watched);
    for await (const event of this.#options.engine.watch(watched, { ...options, signal })) {
      if (event.type === "turn") hold(event.turn);
      yield event;
    }
  }

  async *#writeConversation(
    body: PacedBody,
    caller: Caller,
    conversationId: string,
    batches: Batch[],
    { otherFields, listField, toItems }: ConversationFormat,
  ): Pieces {
    const { store, engine } = this.#options;
    const holder = finishingHolder(body);
    const ending = "]}";
    yield JSON.stringify({ ...otherFields, [listField]: [] }).slice(0, -ending.length);
    for (const batch of batches) {
      await this.#memory.holdWhenFree(accountOf(caller), holder, batch.bytes);
      if (body.signal.aborted) return;
      const turns = await store.listTurns(conversationId, batch.from, batch.to);
      // It may have been deleted since the last batch, and its id taken by someone else.
      if (turns[0]?.owner !== caller.owner) throw notFound("conversation");
      const list = await encodeJson(turns.flatMap(toItems), engine.meter(caller));
      if (batch !== batches[0]) yield ",";
      yield list.subarray(1, -1);
    }
    yield ending;
  }
}

/** A body with an end is worth waiting for, while its reader keeps reading. */
function finishingHolder(body: PacedBody): Holder {
  return {
    signal: body.signal,
    isFinishing: () => body.unreadMs < STALLED_MS,
    cutOff: () => body.cutOff(),
  };
}

/** A stream may stay open for a day, and its client reconnects if it is cut off. */
function streamHolder(body: PacedBody): Holder {
  return { signal: body.signal, isFinishing: () => false, cutOff: () => body.cutOff() };
}

async function* only(bytes: Uint8Array): Pieces {
  yield bytes;
}

/** The turns from position `from` up to but not including `to`. */
interface Batch {
  from: number;
  to: number;
  bytes: number;
}

function toBatches(sizes: TurnSize[]): Batch[] {
  const batches: Batch[] = [];
  for (const { position, bytes } of sizes) {
    const last = batches.at(-1);
    if (last && last.bytes + bytes <= BATCH_BYTES) {
      last.to = position + 1;
      last.bytes += bytes;
    } else {
      batches.push({ from: position, to: position + 1, bytes });
    }
  }
  return batches;
}
