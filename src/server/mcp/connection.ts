import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import {
  StreamableHTTPClientTransport,
  StreamableHTTPError,
} from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import {
  type CallToolResult,
  CallToolResultSchema,
  ErrorCode,
  McpError,
  ToolListChangedNotificationSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { pause, unlessAborted } from "../../base/waiting.js";
import { toError } from "../../protocol/errors.js";
import { LONGEST_TIMER_MS } from "../../protocol/limits.js";
import type { User } from "../turn/turn.js";
import { httpTransport } from "./http-transport.js";
import { McpFailure } from "./mcp-failure.js";
import type { McpServerOptions } from "./options.js";

const SETUP_MS = 30_000;
const GOODBYE_MS = 1_000;
const MOST_PAGES = 200;

/** Not the SDK's own shape, which refuses the whole list for one bad tool. */
const toolPage = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() });

export interface ToolCall {
  name: string;
  arguments: Record<string, unknown>;
  signal: AbortSignal;
  onProgress(progress: number): void;
}

/** One MCP session. Importing it loads the SDK. Its requests reject only with `McpFailure`. */
export class Connection {
  /** False once it has closed or been retired. */
  isUsable = true;
  readonly #client = new Client({ name: "pagehand", version: "1" });
  readonly #transport: StdioClientTransport | StreamableHTTPClientTransport;
  readonly #opened: Promise<void>;
  readonly #requests = new Set<Promise<unknown>>();

  constructor(options: McpServerOptions, user: User | undefined, onToolsChanged: () => void) {
    if ("url" in options) {
      this.#transport = httpTransport(options, user);
    } else {
      const { command, args = [], env, cwd } = options;
      this.#transport = new StdioClientTransport({ command, args: [...args], env, cwd });
    }
    this.#client.setNotificationHandler(ToolListChangedNotificationSchema, onToolsChanged);
    this.#client.onclose = () => {
      this.isUsable = false;
    };
    // The SDK's own timeout doesn't cover the notification that ends the handshake.
    this.#opened = unlessAborted(
      this.#client.connect(this.#transport),
      AbortSignal.timeout(SETUP_MS),
    );
    this.#opened.catch(() => {
      this.isUsable = false;
    });
  }

  listTools(): Promise<unknown[]> {
    return this.#request(async () => {
      const pages: unknown[][] = [];
      const deadline = Date.now() + SETUP_MS;
      let cursor: string | undefined;
      do {
        const request = { method: "tools/list", params: { cursor } };
        const timeout = Math.max(1, deadline - Date.now());
        const page = await this.#client.request(request, toolPage, { timeout });
        pages.push(page.tools);
        cursor = page.nextCursor ?? undefined;
      } while (cursor && pages.length < MOST_PAGES);
      return pages.flat();
    });
  }

  /** Has no timeout of its own: `signal` carries the limit on handlers. */
  callTool({ signal, onProgress, ...params }: ToolCall): Promise<CallToolResult> {
    return this.#request(() =>
      this.#client.request({ method: "tools/call", params }, CallToolResultSchema, {
        signal,
        timeout: LONGEST_TIMER_MS,
        onprogress: ({ progress }) => onProgress(progress),
      }),
    );
  }

  /** Closes once the requests under way have ended, which may be other users'. */
  async retire(): Promise<void> {
    this.isUsable = false;
    await Promise.allSettled(this.#requests);
    await this.close();
  }

  async close(): Promise<void> {
    this.isUsable = false;
    if (this.#transport instanceof StreamableHTTPClientTransport) {
      const said = new AbortController();
      const abort = (): void => said.abort();
      this.#transport.terminateSession().then(abort, abort);
      await pause(GOODBYE_MS, said.signal);
    }
    await this.#client.close();
  }

  async #request<Result>(send: () => Promise<Result>): Promise<Result> {
    const request = this.#opened.then(
      () => send().catch((error) => Promise.reject(classify(error))),
      (error) => Promise.reject(new McpFailure("unreached", causeOf(error))),
    );
    this.#requests.add(request);
    return request.finally(() => this.#requests.delete(request));
  }
}

function classify(error: unknown): McpFailure {
  const cause = causeOf(error);
  if (error instanceof McpError) {
    const broke = [ErrorCode.ConnectionClosed, ErrorCode.RequestTimeout].includes(error.code);
    return broke ? new McpFailure("broken", cause) : new McpFailure("answered", error.message);
  }
  const status = error instanceof StreamableHTTPError ? (error.code ?? 0) : 0;
  // The standard's answer to a session that the server has forgotten is 404, and many say 400.
  if (status === 400 || status === 404) return new McpFailure("expired", cause);
  const refused = (status > 400 && status < 500) || cause === "ECONNREFUSED";
  return new McpFailure(refused ? "unreached" : "broken", cause);
}

/** A code and never a message, which may hold a response's body or an address with a key in it. */
function causeOf(thrown: unknown): string {
  if (thrown instanceof StreamableHTTPError) return `HTTP ${thrown.code}`;
  if (thrown instanceof McpError) return ErrorCode[thrown.code] ?? `MCP error ${thrown.code}`;
  const error: NodeJS.ErrnoException = toError(thrown);
  const code = (error.cause as NodeJS.ErrnoException | undefined)?.code ?? error.code;
  return typeof code === "string" ? code : error.name;
}
