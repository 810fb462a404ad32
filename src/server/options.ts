import { isObject } from "../base/json.js";
import type { Untyped } from "../functions/agent-function.js";
import type { Limits } from "./base/limits.js";
import type { Logger } from "./base/logger.js";
import type { Authenticate } from "./http/identity.js";
import type { JwtOptions } from "./http/jwt.js";
import type { McpServerOptions } from "./mcp/options.js";
import type { ModelOption } from "./models/resolve-model.js";
import type { ServerTool } from "./tools/server-tools.js";

export interface AgentServerOptions {
  /** `"openai:NAME"` and the like, `{ name, url, key }`, or an AI SDK model. By default a small local one. */
  model?: ModelOption;
  /** The model's context in tokens, where it isn't known or is set lower than the model allows. */
  contextWindow?: number;
  /** Standing instructions. They come before the page's persona. */
  instructions?: string;
  ignorePersona?: boolean;
  /** Sends the model's reasoning to the page. It can quote your instructions. By default none is sent. */
  showReasoning?: boolean;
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

type Rule = [expected: string, test: (value: unknown) => boolean];

const text: Rule = ["a string", (value) => typeof value === "string" && value !== ""];
const flag: Rule = ["true or false", (value) => typeof value === "boolean"];
const amount: Rule = ["a number above 0", (value) => Number.isFinite(value) && Number(value) > 0];
const list: Rule = ["a list", Array.isArray];
const object: Rule = ["an object", isObject];

const RULES: Record<keyof AgentServerOptions, Rule> = {
  model: ["a name or an object", (value) => typeof value === "string" || isObject(value)],
  contextWindow: amount,
  instructions: ["a string", (value) => typeof value === "string"],
  ignorePersona: flag,
  showReasoning: flag,
  database: text,
  retentionDays: amount,
  tools: list,
  mcpServers: object,
  jwt: object,
  authenticate: ["a function", (value) => typeof value === "function"],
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
  check(options, RULES, "");
  check(options.jwt ?? {}, JWT_RULES, "jwt.");
}

function check(options: object, rules: Record<string, Rule>, prefix: string): void {
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(rules, name)) {
      const known = Object.keys(rules).join(", ");
      throw new TypeError(`There is no option "${prefix}${name}". The options are ${known}.`);
    }
    const [expected, test] = rules[name] as Rule;
    if (value !== undefined && !test(value))
      throw new TypeError(`${prefix}${name} must be ${expected}.`);
  }
}
