import type { Option } from "commander";
import type { AgentServerOptions } from "../server/index.js";
import { type AgentFlags, agentFlags, agentOptions, overlay } from "./agent-flags.js";
import { passwordCheck } from "./console-password.js";
import { flag, list, wholeNumber, yesOrNo } from "./flags.js";

export interface ServeFlags extends AgentFlags {
  port: number;
  host: string;
  logLevel: string;
  knowledge?: string;
  knowledgeUrl?: string;
  embeddings?: string;
  embeddingsUrl?: string;
  embeddingsKey?: string;
  database?: string;
  retentionDays?: number;
  allowOrigin?: string[];
  allowHost?: string[];
  trustProxy?: string[];
  jwtSecret?: string;
  jwksUrl?: string;
  jwtIssuer?: string;
  jwtAudience?: string;
  allowAnonymous?: boolean;
  ignorePersona?: boolean;
  showReasoning?: boolean;
  consolePassword?: string;
  turnsPerMinute?: number;
  tokensPerDay?: number;
}

export function serveFlags(): Option[] {
  const onOff = (flags: string, description: string): Option =>
    flag(`${flags} [true|false]`, description).argParser(yesOrNo).preset("true");
  return [
    flag("--port <number>", "the port to listen on").argParser(wholeNumber).default(8787),
    flag("--host <address>", "the address to listen on").default("127.0.0.1"),
    ...agentFlags(),
    flag("--knowledge <dir>", "a folder of help pages in Markdown or HTML"),
    flag("--knowledge-url <url>", "where those pages are published, so that answers link to them"),
    flag("--embeddings <name>", "also search by meaning: local, local:HUB-NAME or openai:NAME"),
    flag(
      "--embeddings-url <url>",
      "an OpenAI-compatible server; --embeddings is then its model's plain name",
    ),
    flag("--embeddings-key <key>", "the API key for the embeddings"),
    flag("--database <file or url>", "a SQLite file or a postgres:// URL (default: pagehand.db)"),
    flag("--retention-days <days>", "delete conversations that have been idle this long").argParser(
      wholeNumber,
    ),
    flag(
      "--allow-origin <origin>",
      "an origin whose pages may call, or https://*.example.com; repeatable (default: loopback)",
    ).argParser(list),
    flag(
      "--allow-host <name>",
      "a Host that a proxy passes to a server on loopback; repeatable",
    ).argParser(list),
    flag(
      "--trust-proxy <address>",
      "a proxy or range whose X-Forwarded-For is believed; repeatable",
    ).argParser(list),
    flag("--jwt-secret <secret>", "verify users' tokens with this HMAC secret"),
    flag("--jwks-url <url>", "verify users' tokens with the keys at this URL"),
    flag("--jwt-issuer <issuer>", "the issuer that tokens must name"),
    flag("--jwt-audience <audience>", "the audience that tokens must name"),
    onOff("--allow-anonymous", "admit visitors without a token, beside signed-in users"),
    onOff("--ignore-persona", "leave the page's persona out of the prompt"),
    onOff("--show-reasoning", "show users the model's reasoning"),
    flag("--console-password <password>", "serve the console at /console, behind this password"),
    flag(
      "--turns-per-minute <count>",
      "for each user; 0 turns every rate limit off (default: 30)",
    ).argParser(wholeNumber),
    flag(
      "--tokens-per-day <count>",
      "for the whole server; 0 is no limit (default: 60000000)",
    ).argParser(wholeNumber),
    flag("--log-level <level>", "the least that is logged")
      .choices(["info", "warn", "error", "silent"])
      .default("info"),
  ];
}

export async function serverOptions(flags: ServeFlags): Promise<AgentServerOptions> {
  const base = await agentOptions(flags);
  const { database, retentionDays, allowAnonymous, ignorePersona, turnsPerMinute, tokensPerDay } =
    flags;
  const jwt = overlay(base.jwt, {
    secret: flags.jwtSecret,
    jwksUrl: flags.jwksUrl,
    issuer: flags.jwtIssuer,
    audience: flags.jwtAudience,
  });
  return overlay(base, {
    ...searchOptions(flags),
    database,
    retentionDays,
    allowAnonymous,
    ignorePersona,
    showReasoning: flags.showReasoning,
    console:
      flags.consolePassword === undefined
        ? undefined
        : { ...base.console, authorize: passwordCheck(flags.consolePassword) },
    allowedOrigins: flags.allowOrigin,
    trustedProxies: flags.trustProxy,
    jwt: Object.keys(jwt).length > 0 ? jwt : undefined,
    limits: overlay(base.limits, { turnsPerMinute, tokensPerDay }),
  });
}

function searchOptions(flags: ServeFlags): Pick<AgentServerOptions, "knowledge" | "embeddings"> {
  const { knowledge: folder, knowledgeUrl: baseUrl } = flags;
  if (baseUrl && !folder) throw new Error("--knowledge-url needs --knowledge.");
  const { embeddings: name, embeddingsUrl: url, embeddingsKey: key } = flags;
  if (!name && (url || key))
    throw new Error("--embeddings-url and --embeddings-key need --embeddings.");
  return {
    knowledge: folder ? { folder, baseUrl } : undefined,
    embeddings: name ? { name, url, key } : undefined,
  };
}
