import { childController, unlessAborted } from "../base/waiting.js";
import { AgentError, type ErrorBody } from "../protocol/errors.js";
import { OWNER_HEADER, ROUTE_PREFIX, VISITOR_HEADER, type WireTurn } from "../protocol/wire.js";
import type { AgentClientOptions } from "./options.js";
import type { TabMemory } from "./tab-memory.js";

/** The server sends a heartbeat every 10 s, so this much silence means a dead connection. */
const SILENCE_MS = 35_000;

/** A proxy's refusals come with no message of ours. */
const PROXY_REFUSALS: Record<number, string> = {
  413: "The request is too large.",
  429: "Too many requests. Try again soon.",
};

export interface TransportHooks {
  /** Someone else is signed in now, or nobody is. */
  onUserChanged(error: AgentError): void;
  onConnectivity(): void;
}

interface Exchange {
  method?: "POST" | "DELETE";
  body?: unknown;
  signal?: AbortSignal;
}

/** Whether the same request may simply be sent again. */
export function isTransient(error: unknown): error is AgentError {
  if (!(error instanceof AgentError)) return false;
  const status = error.statusCode ?? 0;
  return error.type === "network_error" || status === 408 || status >= 500;
}

/** Makes single requests. Retrying is up to the caller. */
export class Transport {
  offline = false;
  readonly #url: string;
  readonly #options: AgentClientOptions;
  readonly #memory: TabMemory;
  readonly #hooks: TransportHooks;

  constructor(
    baseUrl: string,
    options: AgentClientOptions,
    memory: TabMemory,
    hooks: TransportHooks,
  ) {
    this.#url = baseUrl + ROUTE_PREFIX;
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
    const text = JSON.stringify(body);
    const controller = childController(signal);
    let timer: ReturnType<typeof setTimeout> | undefined;
    const heard = (allowance = 0): void => {
      clearTimeout(timer);
      timer = setTimeout(() => controller.abort(), SILENCE_MS + allowance);
    };
    const { owner } = this.#memory.tab;
    const send = async (): Promise<Response> =>
      (this.#options.fetch ?? fetch)(this.#url + path, {
        method,
        body: text,
        headers: await unlessAborted(this.#headers(owner, !!text), controller.signal),
        credentials: this.#options.credentials,
        signal: controller.signal,
      });

    try {
      // A large catalog on a slow line takes a while to upload.
      heard((text?.length ?? 0) / 10);
      let response = await send();
      // The token may have expired between being asked for and being checked.
      if (response.status === 401 && this.#options.getToken) response = await send();
      if (!response.ok) throw await toAgentError(response);
      signal.throwIfAborted();
      this.#setOffline(false);
      const tag = response.headers.get(OWNER_HEADER);
      if (tag && !owner) this.#memory.update({ owner: tag });
      return await read(response, heard);
    } catch (cause) {
      signal.throwIfAborted();
      const error = cause instanceof AgentError ? cause : this.markUnreachable(cause);
      this.#setOffline(isTransient(error));
      const signedOut = error.statusCode === 401 && error.code !== "token_expired";
      if (
        (signedOut || error.code === "user_changed") &&
        owner &&
        owner === this.#memory.tab.owner
      ) {
        this.#hooks.onUserChanged(error);
      }
      throw error;
    } finally {
      clearTimeout(timer);
      controller.release();
    }
  }

  async #headers(owner: string | undefined, hasBody: boolean): Promise<Headers> {
    const { getToken, headers: extra } = this.#options;
    const headers = new Headers(typeof extra === "function" ? await extra() : extra);
    const token = await getToken?.();
    if (token) headers.set("authorization", `Bearer ${token}`);
    if (owner) headers.set(OWNER_HEADER, owner);
    if (hasBody) headers.set("content-type", "application/json");
    headers.set(VISITOR_HEADER, this.#memory.visitorSecret);
    return headers;
  }

  markUnreachable(cause: unknown): AgentError {
    this.#setOffline(true);
    const message = `Can't reach the agent at ${this.#url}. Check the connection, and that the server allows this origin.`;
    return new AgentError({ type: "network_error", code: "unreachable", message, cause });
  }

  #setOffline(offline: boolean): void {
    if (offline === this.offline) return;
    this.offline = offline;
    this.#hooks.onConnectivity();
  }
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
