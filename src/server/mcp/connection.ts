import { type CallToolResult, Client, type Tool } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { z } from "zod";
import { unlessAborted } from "../../base/waiting.js";
import { LONGEST_TIMER_MS } from "../../protocol/limits.js";
import type { User } from "../turn/turn.js";
import { causeOf, classifyFailure } from "./classify-failure.js";
import { HttpTransport } from "./http-transport.js";
import { McpFailure } from "./mcp-failure.js";
import type { McpServerOptions } from "./options.js";

/** How long connecting may take, and how long listing the tools may. */
const SETUP_MS = 30_000;

/** A program that is silent for this long about its protocol versions is taken for an older one. */
const STDIO_PROBE_MS = 10_000;

/** How long closing waits for the server to end the session. */
const GOODBYE_MS = 1_000;

const MOST_PAGES = 200;

/** Not the SDK's own shape, which refuses the whole list for one bad tool. */
const toolPage = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() });

export interface ToolCall {
  name: string;
  arguments: Record<string, unknown>;
  /** As the server listed it. It says which arguments must also be sent as HTTP headers. */
  inputSchema: Record<string, unknown>;
  signal: AbortSignal;
  onProgress(progress: number): void;
}

/** One MCP session. Importing it loads the SDK. Its requests reject only with `McpFailure`. */
export class Connection {
  /** False once it has closed or been retired. */
  isUsable = true;
  readonly #client: Client;
  readonly #transport: StdioClientTransport | HttpTransport;
  readonly #opened: Promise<void>;
  readonly #requests = new Set<Promise<unknown>>();

  constructor(options: McpServerOptions, user: User | undefined, onToolsChanged: () => void) {
    if ("url" in options) {
      this.#transport = new HttpTransport(options, user);
    } else {
      const { command, args = [], env, cwd } = options;
      this.#transport = new StdioClientTransport({ command, args: [...args], env, cwd });
    }
    const probe = "url" in options ? {} : { timeoutMs: STDIO_PROBE_MS };
    this.#client = new Client(
      { name: "pagehand", version: "1" },
      {
        // Asks for the newest protocol, and falls back to the handshake of the older ones.
        versionNegotiation: { mode: "auto", probe },
        listChanged: { tools: { autoRefresh: false, debounceMs: 0, onChanged: onToolsChanged } },
      },
    );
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
      const deadline = performance.now() + SETUP_MS;
      let cursor: string | undefined;
      do {
        const request = { method: "tools/list", params: { cursor } };
        const timeout = Math.max(1, deadline - performance.now());
        const page = await this.#client.request(request, toolPage, { timeout });
        pages.push(page.tools);
        cursor = page.nextCursor ?? undefined;
      } while (cursor && pages.length < MOST_PAGES);
      return pages.flat();
    });
  }

  /** Has no timeout of its own: `signal` carries the limit on handlers. */
  callTool({ signal, onProgress, inputSchema, ...params }: ToolCall): Promise<CallToolResult> {
    // Without an output schema, so that the SDK compiles none of the server's patterns.
    const toolDefinition = { name: params.name, inputSchema } as Tool;
    return this.#request(() =>
      this.#client.callTool(params, {
        toolDefinition,
        signal,
        timeout: LONGEST_TIMER_MS,
        // MCP counts in any unit, and ours is a percentage. NaN only restarts the call's timer.
        onprogress: ({ progress, total }) =>
          onProgress(total ? Math.round((100 * progress) / total) : Number.NaN),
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
    if (this.#transport instanceof HttpTransport) {
      const goodbye = this.#transport.terminateSession();
      await unlessAborted(goodbye, AbortSignal.timeout(GOODBYE_MS)).catch(() => {});
    }
    await this.#client.close();
    // While the protocol is being negotiated, the client doesn't hold the transport yet.
    await this.#transport.close();
  }

  async #request<Result>(send: () => Promise<Result>): Promise<Result> {
    const request = this.#opened.then(
      () => send().catch((error) => Promise.reject(classifyFailure(error))),
      (error) => Promise.reject(new McpFailure("unreached", causeOf(error))),
    );
    this.#requests.add(request);
    return request.finally(() => this.#requests.delete(request));
  }
}
