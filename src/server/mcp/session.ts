import type { CallToolResult } from "@modelcontextprotocol/client";
import { toError } from "../../base/to-error.js";
import { unlessAborted } from "../../base/waiting.js";
import { sha256 } from "../base/hash.js";
import type { ToolList } from "../tools/server-tools.js";
import type { User } from "../turn/turn.js";
import type { Connection, ToolCall } from "./connection.js";
import { McpFailure } from "./mcp-failure.js";
import { headersFor } from "./options.js";
import { type McpServer, toToolList } from "./to-tool-list.js";

export const NO_TOOLS: ToolList = { groups: [], functions: [] };

const LOAD_MS = 30_000;

/** How long a list of tools is used before it is read again. */
const FRESH_MS = 60_000;

/** The pause after a failed reading doubles from the first of these to the last. */
const FIRST_RETRY_MS = 1_000;
const LAST_RETRY_MS = 30_000;

const UNAVAILABLE =
  "an MCP server is unavailable, so turns go on without its tools; check that it runs, and its entry in mcpServers";

/** A server as one user sees it, or as all do: its tools, and a connection that is remade on demand. */
export class Session {
  /** Undefined until the server has listed them, and while it is down. */
  tools: ToolList | undefined;
  readonly #server: McpServer;
  readonly #user: User | undefined;
  /** The one in use, and any that are finishing their calls. */
  readonly #connections = new Set<Connection>();
  readonly #calls = new Set<Promise<unknown>>();
  #connection: Connection | undefined;
  /** Of the tools as last listed. While it stays the same, so does the object in `tools`. */
  #hash = "";
  #loading: Promise<void> | undefined;
  /** When the tools should next be read. */
  #dueAt = 0;
  #retryMs = FIRST_RETRY_MS;
  #ended = false;

  constructor(server: McpServer, user: User | undefined) {
    this.#server = server;
    this.#user = user;
  }

  /** Reads the tools again if that is due. Returns the reading under way, which never rejects. */
  refresh(): Promise<void> | undefined {
    if (performance.now() >= this.#dueAt) {
      this.#loading ??= this.#load().finally(() => {
        this.#loading = undefined;
      });
    }
    return this.#loading;
  }

  async call(call: ToolCall): Promise<CallToolResult> {
    const sending = this.#send((connection) => connection.callTool(call));
    this.#calls.add(sending);
    try {
      return await sending;
    } catch (error) {
      if ((error as McpFailure).kind !== "answered") this.#dueAt = 0;
      throw error;
    } finally {
      this.#calls.delete(sending);
    }
  }

  /** Closes once the work under way has ended. */
  async retire(): Promise<void> {
    await Promise.allSettled([this.#loading, ...this.#calls]);
    await this.close();
  }

  async close(): Promise<void> {
    this.#ended = true;
    await Promise.all(Array.from(this.#connections, (connection) => connection.close()));
  }

  async #load(): Promise<void> {
    const { name, logger } = this.#server;
    // Set first, so that a change announced during the reading makes another one due.
    this.#dueAt = performance.now() + FRESH_MS;
    try {
      const listed = await unlessAborted(this.#list(), AbortSignal.timeout(LOAD_MS));
      if (!listed) {
        this.tools = NO_TOOLS;
        this.#hash = "";
        return;
      }
      const hash = sha256(JSON.stringify(listed));
      if (!this.tools || hash !== this.#hash) this.tools = toToolList(listed, this.#server);
      this.#hash = hash;
      this.#retryMs = FIRST_RETRY_MS;
    } catch (error) {
      const cause = error instanceof McpFailure ? error.cause : toError(error).name;
      if (!this.#ended) logger.warn({ server: name, cause }, UNAVAILABLE);
      this.tools = undefined;
      this.#dueAt = performance.now() + this.#retryMs;
      this.#retryMs = Math.min(2 * this.#retryMs, LAST_RETRY_MS);
      this.#drop(this.#connection);
    }
  }

  /** Undefined if the server isn't for this user. */
  async #list(): Promise<unknown[] | undefined> {
    const { options } = this.#server;
    if ("url" in options && !(await headersFor(options, this.#user))) return undefined;
    return this.#send((connection) => connection.listTools());
  }

  /** Sends a request a second time only if the server had forgotten the session, and so never ran it. */
  async #send<Result>(request: (connection: Connection) => Promise<Result>): Promise<Result> {
    const { Connection } = await import("./connection.js");
    for (let tries = 1; ; tries++) {
      if (this.#ended) throw new McpFailure("unreached", "closed");
      if (!this.#connection?.isUsable) {
        this.#drop(this.#connection);
        this.#connection = new Connection(this.#server.options, this.#user, () => {
          this.#dueAt = 0;
          this.refresh();
        });
        this.#connections.add(this.#connection);
      }
      const connection = this.#connection;
      try {
        return await request(connection);
      } catch (error) {
        if ((error as McpFailure).kind !== "expired" || tries === 2) throw error;
        this.#drop(connection);
      }
    }
  }

  #drop(connection: Connection | undefined): void {
    if (!connection || connection !== this.#connection) return;
    this.#connection = undefined;
    void connection.retire().then(() => this.#connections.delete(connection));
  }
}
