import { childController, pause, unlessAborted } from "../../base/waiting.js";
import { AgentError, type ErrorBody } from "../../protocol/errors.js";
import { OWNER_HEADER, ROUTE_PREFIX, VISITOR_HEADER, type WireTurn } from "../../protocol/wire.js";
import type { AgentClientOptions } from "../options.js";
import type { TabMemory } from "../tab/tab-memory.js";
import { Connectivity } from "./connectivity.js";

/** The server sends a heartbeat every 10 s, so this much silence means a dead connection. */
const SILENCE_MS = 35_000;

/** The slowest upload that is waited for, since a large catalog on a poor line takes a while. */
const UPLOAD_CHARACTERS_PER_MS = 10;

/**
 * The pauses before asking again after the server didn't know the user. One refusal proves little:
 * a token may have expired on its way, or the app's session store may have timed out.
 */
const SECOND_OPINION_MS = [200];
const FAILED_CHECK_MS = [200, 1_000, 3_000];

/** Browsers refuse to finish larger requests for a page that has gone. */
const KEEPALIVE_CHARACTERS = 15_000;

/** A proxy's refusals come with no message of ours. */
const PROXY_REFUSALS: Record<number, string> = {
  413: "The request is too large.",
  429: "Too many requests. Try again soon.",
};

export interface TransportHooks {
  /** Someone else is signed in now, or nobody is. */
  onUserGone(error: AgentError): void;
  /** The server has said who the user is, by an opaque tag. */
  onUserKnown(owner: string): void;
  onConnectivity(): void;
}

interface Exchange {
  method?: "POST" | "DELETE";
  body?: unknown;
  signal?: AbortSignal;
}

/** Makes requests as the tab's user. Repeating those that fail is up to `connectivity`. */
export class Transport {
  readonly connectivity: Connectivity;
  readonly #url: string;
  readonly #options: AgentClientOptions;
  readonly #memory: TabMemory;
  readonly #hooks: TransportHooks;

  constructor(options: AgentClientOptions, memory: TabMemory, hooks: TransportHooks) {
    this.connectivity = new Connectivity(hooks.onConnectivity);
    this.#url = options.baseUrl + ROUTE_PREFIX;
    this.#options = options;
    this.#memory = memory;
    this.#hooks = hooks;
  }

  json<Reply>(path: string, exchange: Exchange = {}): Promise<Reply> {
    return this.request(path, exchange, (response) => response.json());
  }

  /** A conversation's turns, from a position on. */
  async turns(conversationId: string, from = 0, signal?: AbortSignal): Promise<WireTurn[]> {
    const path = `/conversations/${encodeURIComponent(conversationId)}?from=${from}`;
    return (await this.json<{ turns: WireTurn[] }>(path, { signal })).turns;
  }

  /** `read` calls `heard` whenever more of the response arrives. */
  async request<Reply>(
    path: string,
    { method, body, signal = new AbortController().signal }: Exchange,
    read: (response: Response, heard: () => void) => Promise<Reply>,
  ): Promise<Reply> {
    const text = body === undefined ? undefined : JSON.stringify(body);
    const controller = childController(signal);
    let silence: ReturnType<typeof setTimeout> | undefined;
    const expectNews = (withinMs = SILENCE_MS): void => {
      clearTimeout(silence);
      silence = setTimeout(() => controller.abort(), withinMs);
    };
    const { owner } = this.#memory.tab;
    const isSameUser = (): boolean => owner !== undefined && owner === this.#memory.tab.owner;

    try {
      for (let refusals = 0; ; refusals++) {
        expectNews(SILENCE_MS + (text?.length ?? 0) / UPLOAD_CHARACTERS_PER_MS);
        const identifying = this.#headers(owner, this.#memory.visitorSecret, text);
        const headers = await unlessAborted(identifying, controller.signal);
        const response = await this.#fetch(path, {
          method,
          headers,
          body: text,
          signal: controller.signal,
        });
        if (response.ok) {
          signal.throwIfAborted();
          this.connectivity.markReached();
          const tag = response.headers.get(OWNER_HEADER);
          if (tag && !owner) this.#hooks.onUserKnown(tag);
          return await read(response, () => expectNews());
        }

        const error = await toAgentError(response);
        const mayBeWrong = isSameUser() || (!owner && this.#mayBeMistaken(error));
        const pauseMs = mayBeWrong ? pausesAfter(error)[refusals] : undefined;
        if (pauseMs === undefined) throw error;
        await pause(pauseMs, controller.signal);
      }
    } catch (cause) {
      signal.throwIfAborted();
      const error = cause instanceof AgentError ? cause : this.unreachable(cause);
      if (isUserGone(error) && isSameUser()) this.#hooks.onUserGone(error);
      throw error;
    } finally {
      clearTimeout(silence);
      controller.release();
    }
  }

  /**
   * Posts as the user who is signing out at this moment, whoever is signed in by the time it goes.
   * It outlives the page if it can, and never rejects.
   */
  async farewell(path: string, body: object): Promise<void> {
    const { owner, secret = this.#memory.visitorSecret } = this.#memory.tab;
    const text = JSON.stringify(body);
    const keepalive = text.length < KEEPALIVE_CHARACTERS;
    const headers = await this.#headers(owner, secret, text).catch(() => undefined);
    for (const pauseMs of headers ? FAILED_CHECK_MS : []) {
      const init = { method: "POST", headers, body: text, keepalive };
      const response = await this.#fetch(path, init).catch(() => undefined);
      if (response && response.status < 500) return;
      await pause(pauseMs);
    }
  }

  unreachable(cause: unknown): AgentError {
    const message = `Can't reach the agent at ${this.#url}. Check the connection, and that the server allows this origin.`;
    return new AgentError({ type: "network_error", code: "unreachable", message, cause });
  }

  /** A first refusal is final for someone whom the server has never known, unless a check failed. */
  #mayBeMistaken({ code }: AgentError): boolean {
    return code === "authentication_failed" || this.#options.getToken !== undefined;
  }

  #fetch(path: string, init: RequestInit): Promise<Response> {
    const { fetch: send = fetch, credentials } = this.#options;
    return send(this.#url + path, { ...init, credentials });
  }

  /** The app is asked before anything is awaited, so that all of it is about one and the same user. */
  async #headers(
    owner: string | undefined,
    secret: string,
    body: string | undefined,
  ): Promise<Headers> {
    const { getToken, headers: given } = this.#options;
    const [extra, token] = await Promise.all([
      typeof given === "function" ? given() : given,
      getToken?.(),
    ]);
    const headers = new Headers(extra);
    if (token) headers.set("authorization", `Bearer ${token}`);
    if (owner) headers.set(OWNER_HEADER, owner);
    if (body) headers.set("content-type", "application/json");
    headers.set(VISITOR_HEADER, secret);
    return headers;
  }
}

function pausesAfter({ code, statusCode }: AgentError): number[] {
  if (code === "authentication_failed") return FAILED_CHECK_MS;
  return statusCode === 401 || code === "user_changed" ? SECOND_OPINION_MS : [];
}

/** An expired token still names its user, who has only to get a new one. */
function isUserGone({ code, statusCode }: AgentError): boolean {
  return code === "user_changed" || (statusCode === 401 && code !== "token_expired");
}

async function toAgentError(response: Response): Promise<AgentError> {
  const body: { error?: ErrorBody } | undefined = await response.json().catch(() => undefined);
  return new AgentError({
    type: "api_error",
    code: "http_error",
    message:
      PROXY_REFUSALS[response.status] ??
      `The agent's server answered with status ${response.status}.`,
    ...(body?.error?.message ? body.error : {}),
    statusCode: response.status,
    retryAfter: Number(response.headers.get("retry-after")) || undefined,
  });
}
