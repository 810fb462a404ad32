import { randomUUID } from "node:crypto";
import { FILE_HEADER } from "../../src/protocol/files.js";
import type { TurnEvent, WireTurn } from "../../src/protocol/wire.js";
import type { MockModel, Reply } from "./mock-model.js";

export interface Message {
  text?: string;
  files?: string[];
  /** The id of the turn that it is an edit of. */
  replaces?: string;
  /** Fields of the request's `page`. */
  page?: object;
  /** What the model answers, step by step. */
  replies?: Reply[];
}

/** One user with one conversation, who sends raw requests. An unexpected status is thrown. */
export class User {
  readonly conversationId = randomUUID();
  readonly #id = randomUUID();
  readonly #url: string;
  readonly #model: MockModel;
  #catalogKey: string | undefined;
  #ownHeaders: Record<string, string> = {};

  constructor(url: string, model: MockModel) {
    this.#url = url;
    this.#model = model;
  }

  /** From now on their turns go through Anthropic's adapter, in place of the compatible one. */
  withAnthropic(): this {
    this.#ownHeaders = { "x-model": "anthropic:claude-sonnet-4-5" };
    return this;
  }

  async request(path: string, init: RequestInit = {}, status = 200): Promise<string> {
    const headers = { "x-user": this.#id, ...this.#ownHeaders, ...init.headers };
    const response = await fetch(this.#url + path, { ...init, headers });
    const text = await response.text();
    if (response.status !== status)
      throw new Error(`${path} answered ${response.status}: ${text.slice(0, 300)}`);
    return text;
  }

  post(path: string, body: object, status?: number): Promise<string> {
    const headers = { "content-type": "application/json" };
    return this.request(path, { method: "POST", headers, body: JSON.stringify(body) }, status);
  }

  /** Gives the file's id. */
  async upload(name: string, content: string | Buffer): Promise<string> {
    const id = randomUUID();
    const headers = { "content-type": "application/octet-stream", [FILE_HEADER]: `name=${name}` };
    const body = new Uint8Array(Buffer.from(content));
    await this.request(`/chat/v1/files/${id}`, { method: "POST", headers, body });
    return id;
  }

  /** The first message without a catalog of its own brings one function, `read`. */
  say({
    text = "Show the open invoices",
    files,
    replaces,
    page,
    replies = [],
  }: Message): Promise<WireTurn> {
    const read = { name: "read", description: "Reads.", parameters: { type: "object" } };
    const first = this.#catalogKey ? {} : { catalog: { functions: [read], scripts: true } };
    this.#catalogKey ??= "first";
    this.#model.replies.push(...replies);
    return this.#turn({
      turnId: randomUUID(),
      message: { text, opens: true, replaces, files: files?.map((id) => ({ id })) },
      page: { journal: "j", catalogKey: this.#catalogKey, ...first, ...page },
    });
  }

  /** Gives each call of the turn's last step an outcome. */
  answer(
    turn: WireTurn,
    outcome: () => object,
    { page, replies = [] }: Message = {},
  ): Promise<WireTurn> {
    const calls = turn.steps.at(-1)?.calls ?? [];
    this.#model.replies.push(...replies);
    return this.#turn({
      turnId: turn.id,
      results: Object.fromEntries(calls.map(({ id }) => [id, { status: "success", ...outcome() }])),
      page: page && { journal: "j", ...page },
    });
  }

  async #turn(fields: object): Promise<WireTurn> {
    const body = { conversationId: this.conversationId, previews: true, ...fields };
    const lines = (await this.post("/chat/v1/turn", body)).split("\n");
    const events: TurnEvent[] = lines.flatMap((line) =>
      line.startsWith("data:") ? JSON.parse(line.slice("data:".length)) : [],
    );
    const turn = events.findLast((event) => event.type === "turn")?.turn;
    if (!turn || turn.error) throw new Error(`The turn failed: ${turn?.error?.message}`);
    return turn;
  }
}
