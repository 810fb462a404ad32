import { z } from "zod";
import { checkName } from "../../schema/check-declaration.js";
import type { User } from "../turn/turn.js";

type HeaderValues = Record<string, string>;

interface CommonOptions {
  /** Tells the model what the server is for. */
  description?: string;
  /** The only tools to offer, by the server's own names. By default all. */
  tools?: readonly string[];
  /** A function decides for each tool. `readOnlyHint` is only the server's word. */
  requiresApproval?: boolean | ((tool: { name: string; readOnlyHint: boolean }) => boolean);
  /** Lets the tools that claim to change nothing overlap, and run again after an interruption. */
  trustReadOnlyHint?: boolean;
  /** How long a turn may wait for the server's tools before it goes on without. By default 3,000. */
  waitMs?: number;
}

export interface McpHttpOptions extends CommonOptions {
  /** A Streamable HTTP endpoint. */
  url: string;
  /**
   * A function gives each user a session of their own, and is asked before every request to the
   * server. If it returns nothing, that user gets none of its tools.
   */
  headers?:
    | HeaderValues
    | ((user: User | undefined) => HeaderValues | undefined | Promise<HeaderValues | undefined>);
  /** How many users' sessions are kept open. By default 100. */
  maxSessions?: number;
}

export interface McpStdioOptions extends CommonOptions {
  command: string;
  args?: readonly string[];
  /** Of our own environment, the child gets only the likes of `PATH` and `HOME`. */
  env?: Record<string, string>;
  cwd?: string;
}

export type McpServerOptions = McpHttpOptions | McpStdioOptions;

const callback = z.custom((value) => typeof value === "function");
const strings = z.record(z.string(), z.string());

/** Strict, since a misspelt `requiresApproval` or `tools` would silently allow everything. */
const common = z.strictObject({
  description: z.string().optional(),
  tools: z.array(z.string()).optional(),
  requiresApproval: z.union([z.boolean(), callback], "must be a boolean or a function").optional(),
  trustReadOnlyHint: z.boolean().optional(),
  waitMs: z.int().min(0).max(600_000).optional(),
});

const http = common.extend({
  url: z.url({ protocol: /^https?$/, error: "give an http(s) url, or a command" }),
  headers: z.union([strings, callback], "must be a function, or hold only strings").optional(),
  maxSessions: z.int().min(1).optional(),
});

const stdio = common.extend({
  command: z.string().min(1),
  args: z.array(z.string()).optional(),
  env: strings.optional(),
  cwd: z.string().optional(),
});

export function checkMcpOptions(name: string, options: McpServerOptions): void {
  checkName("group", name);
  const shape = "command" in Object(options) ? stdio : http;
  const issue = shape.safeParse(options).error?.issues[0];
  if (issue)
    throw new TypeError(`${["mcpServers", name, ...issue.path].join(".")}: ${issue.message}`);
}

export function isPerUser(options: McpServerOptions): boolean {
  return "url" in options && typeof options.headers === "function";
}

export async function headersFor(
  { headers = {} }: McpHttpOptions,
  user: User | undefined,
): Promise<HeaderValues | undefined> {
  return typeof headers === "function" ? headers(user) : headers;
}
