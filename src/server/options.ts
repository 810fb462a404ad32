import type { Untyped } from "../functions/agent-function.js";
import type { Authenticate } from "./http/identity.js";
import type { JwtOptions } from "./http/jwt.js";
import type { McpServerOptions } from "./mcp/options.js";
import type { ModelOption } from "./models/resolve-model.js";
import type { Limits } from "./turn/limits.js";
import type { ServerTool } from "./turn/server-tools.js";
import type { Logger } from "./turn/telemetry.js";

export interface AgentServerOptions {
  /** `"openai:NAME"` and the like, `{ name, url, key }`, or an AI SDK model. By default a small local one. */
  model?: ModelOption;
  /** The model's context in tokens, where it isn't known or is set lower than the model allows. */
  contextWindow?: number;
  /** Standing instructions. They come before the page's persona. */
  instructions?: string;
  ignorePersona?: boolean;
  /** A SQLite file, `":memory:"` or a `postgres://` URL. By default `pagehand.db`. */
  database?: string;
  /** Deletes a conversation this long after its last message. By default they are kept. */
  retentionDays?: number;
  tools?: readonly ServerTool<Untyped>[];
  /** By name. Each one's tools are server tools, in a group of that name. */
  mcpServers?: Record<string, McpServerOptions>;
  jwt?: JwtOptions;
  authenticate?: Authenticate;
  /** By default true only if neither `jwt` nor `authenticate` is set. */
  allowAnonymous?: boolean;
  /** The origins of the pages that may call. By default, those on loopback. */
  allowedOrigins?: readonly string[];
  /** The addresses or ranges of the proxies whose `X-Forwarded-For` is believed. */
  trustedProxies?: readonly string[];
  limits?: Partial<Limits>;
  /** By default, warnings and errors go to standard output as JSON lines. */
  logger?: Logger;
}
