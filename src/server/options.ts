import { isObject } from "../base/json.js";
import {
  amount,
  callback,
  checkFields,
  flag,
  list,
  object,
  type Rule,
  string,
  text,
} from "./base/check-fields.js";
import type { Limits } from "./base/limits.js";
import type { Logger } from "./base/logger.js";
import { type ConsoleOptions, checkConsoleOptions } from "./console/options.js";
import { KNOWLEDGE_RULE, type KnowledgeOption } from "./help/options.js";
import type { Authenticate, SignedIn, UserFrom } from "./http/identity.js";
import type { JwtOptions } from "./http/jwt.js";
import type { McpServerOptions } from "./mcp/options.js";
import type { EmbeddingsOption } from "./models/resolve-embedder.js";
import type { ModelOption } from "./models/resolve-model.js";
import { type ForUser, MODEL_RULE, TOOLS_RULE } from "./settings/user-options.js";
import type { ToolsOption } from "./tools/configured-tools.js";
import type { OnTurnEnd } from "./turn-end.js";

/** `Found` is what `authenticate` returns, from which the hooks get their user's type. */
export interface AgentServerOptions<Found extends SignedIn = SignedIn> {
  /**
   * `"openai:NAME"` and the like, `{ name, url, key }`, or an AI SDK model. With a list, the next
   * takes a step that the one before can't. By default `PAGEHAND_MODEL`, or else, outside
   * production, a small local model.
   */
  model?: ModelOption | readonly ModelOption[];
  /** A model's context in tokens, where it isn't known or is set lower than the model allows. */
  contextWindow?: number;
  /** Standing instructions. They come before the page's persona. */
  instructions?: string;
  ignorePersona?: boolean;
  /** Sends the model's reasoning to the page. It can quote your instructions. By default none is sent. */
  showReasoning?: boolean;
  /** A SQLite file, `":memory:"` or a `postgres://` URL. By default `PAGEHAND_DATABASE`, or else `pagehand.db`. */
  database?: string;
  /** Deletes a conversation this long after its last message. By default they are kept. */
  retentionDays?: number;
  tools?: ToolsOption;
  /** By name. Each one's tools are server tools, in a group of that name. */
  mcpServers?: Record<string, McpServerOptions>;
  /** A folder of help pages in Markdown or HTML, or `{ folder, baseUrl }` so that answers can link to them. */
  knowledge?: KnowledgeOption;
  /** `"local"`, `{ name, url, key }` or an AI SDK embedding model. Functions and help pages are then also found by meaning. */
  embeddings?: EmbeddingsOption;
  /** Gives a user their own instructions, model, tools, help pages, limits and tenant. */
  forUser?: ForUser<NoInfer<UserFrom<Found>>>;
  /** Called once for each ending of a turn, whatever ended it. */
  onTurnEnd?: OnTurnEnd<NoInfer<UserFrom<Found>>>;
  /** Serves the owner's console under `/console`, and stores users' ids beside their conversations. */
  console?: ConsoleOptions;
  jwt?: JwtOptions;
  authenticate?: Authenticate<Found>;
  /** By default true only if neither `jwt` nor `authenticate` is set. */
  allowAnonymous?: boolean;
  /** The origins of the pages that may call, each exact or like `https://*.example.com`. By default, those on loopback. */
  allowedOrigins?: readonly string[];
  /** The addresses or ranges of the proxies whose `X-Forwarded-For` is believed. */
  trustedProxies?: readonly string[];
  limits?: Partial<Limits>;
  /** By default, warnings and errors go to standard output as JSON lines. */
  logger?: Logger;
}

const RULES: Record<keyof AgentServerOptions, Rule> = {
  model: MODEL_RULE,
  contextWindow: amount,
  instructions: string,
  ignorePersona: flag,
  showReasoning: flag,
  database: text,
  retentionDays: amount,
  tools: TOOLS_RULE,
  mcpServers: object,
  knowledge: KNOWLEDGE_RULE,
  embeddings: [
    "a name or an object",
    (value) => isObject(value) || (typeof value === "string" && value !== ""),
  ],
  forUser: callback,
  onTurnEnd: callback,
  console: object,
  jwt: object,
  authenticate: callback,
  allowAnonymous: flag,
  allowedOrigins: list,
  trustedProxies: list,
  limits: object,
  logger: [
    "an object with info, warn and error",
    (value) =>
      ["info", "warn", "error"].every((level) => typeof Object(value)[level] === "function"),
  ],
};

const JWT_RULES: Record<keyof JwtOptions, Rule> = {
  secret: text,
  jwksUrl: text,
  issuer: text,
  audience: text,
};

/** A config module has no type checker, and a misspelt `authenticate` would leave the server open. */
export function checkOptions(options: AgentServerOptions): void {
  checkFields(options, RULES);
  checkFields(options.jwt ?? {}, JWT_RULES, "jwt.");
  if (options.console) checkConsoleOptions(options.console);
}
