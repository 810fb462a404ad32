import { childController, pause, unlessAborted } from "../../base/waiting.js";
import { AgentError, type ErrorBody } from "../../protocol/errors.js";
import { OWNER_HEADER, ROUTE_PREFIX, VISITOR_HEADER, type WireTurn } from "../../protocol/wire.js";
import type { Services } from "../services.js";
import type { TabState } from "../tab/tab-memory.js";
import { unreachable } from "./unreachable.js";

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

export type Identity = Pick<TabState, "owner"> & { secret: string };

/** As `fetch`. It calls `heard` whenever more of the body has gone. */
export type SendUpload = (url: string, init: RequestInit, heard: () => void) => Promise<Response>;

interface Exchange {
  method?: "POST" | "DELETE";
  body?: unknown;
  /** In place of `body`. */
  upload?: { bytes: Blob; headers: Record<string, string>; send?: SendUpload };
  signal?: AbortSignal;
  /** The browser finishes it after the page has gone, if it is small enough. */
  outlivesPage?: boolean;
}

/** Makes requests as the tab's user. Repeating those that fail is up to `connectivity`. */
export class Transport {
  readonly #services: Services;

  constructor(services: Services) {
    this.#services = services;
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
    { method, body, upload, outlivesPage, signal = new AbortController().signal }: Exchange,
    read: (response: Response, heard: () => void) => Promise<Reply>,
  ): Promise<Reply> {
    const text = body === undefined ? undefined : JSON.stringify(body);
    const controller = childController(signal);
    let silence: ReturnType<typeof setTimeout> | undefined;
    const expectNews = (withinMs = SILENCE_MS): void => {
      clearTimeout(silence);
      silence = setTimeout(() => controller.abort(), withinMs);
    };
    const { memory, connectivity, options } = this.#services;
    const { owner } = memory.tab;
    const isSameUser = (): boolean => owner !== undefined && owner === memory.tab.owner;

    try {
      for (let refusals = 0; ; refusals++) {
        expectNews(
          SILENCE_MS + (text?.length ?? upload?.bytes.size ?? 0) / UPLOAD_CHARACTERS_PER_MS,
        );
        const identifying = this.#headers(owner, memory.visitorSecret, text);
        const headers = await unlessAborted(identifying, controller.signal);
        for (const header of Object.entries(upload?.headers ?? {})) headers.set(...header);
        const init = {
          method,
          headers,
          body: text ?? upload?.bytes,
          signal: controller.signal,
          keepalive: outlivesPage && (text?.length ?? 0) < KEEPALIVE_CHARACTERS,
        };
        const response = await this.#fetch(path, init, upload?.send, () => expectNews());
        if (response.ok) {
          signal.throwIfAborted();
          connectivity.markReached();
          const tag = response.headers.get(OWNER_HEADER);
          if (tag && !owner) this.#services.onUserKnown(tag);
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
      const error = cause instanceof AgentError ? cause : unreachable(options.baseUrl, cause);
      if (isUserGone(error) && isSameUser()) this.#services.onUserGone(error);
      throw error;
    } finally {
      clearTimeout(silence);
      controller.release();
    }
  }

  /**
   * Posts as a user who is signing out, whoever is signed in by the time it goes.
   * It outlives the page if it can, and never rejects.
   */
  async farewell(path: string, body: object, { owner, secret }: Identity): Promise<void> {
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

  /** A first refusal is final for someone whom the server has never known, unless a check failed. */
  #mayBeMistaken({ code }: AgentError): boolean {
    return code === "authentication_failed" || this.#services.options.getToken !== undefined;
  }

  #fetch(
    path: string,
    init: RequestInit,
    sendUpload?: SendUpload,
    heard = (): void => {},
  ): Promise<Response> {
    const { fetch: send = fetch, credentials, baseUrl } = this.#services.options;
    const request = [baseUrl + ROUTE_PREFIX + path, { ...init, credentials }] as const;
    return sendUpload ? sendUpload(...request, heard) : send(...request);
  }

  /** The app is asked before anything is awaited, so that all of it is about one and the same user. */
  async #headers(
    owner: string | undefined,
    secret: string,
    body: string | undefined,
  ): Promise<Headers> {
    const { getToken, headers: given } = this.#services.options;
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
