import type { IncomingMessage } from "node:http";
import { text as readText } from "node:stream/consumers";
import type { JsonObject } from "../../../base/json.js";
import { cacheTools } from "../cache-tools.js";
import type { Send } from "../remote-model.js";
import { PORTABLE_SCHEMA, simplifyTool } from "../simplify-tool.js";
import { postJson } from "./post-json.js";
import { readChunks } from "./read-chunks.js";
import { toMessages } from "./to-messages.js";

export interface CompatibleServer {
  name: string;
  url: URL;
  key: string | undefined;
  extraBody: JsonObject;
}

/** Speaks Chat Completions, which nearly every model server offers. */
export async function connectCompatible(server: CompatibleServer): Promise<Send> {
  const { name, url, key, extraBody } = server;
  const endpoint = new URL(url);
  endpoint.pathname = `${url.pathname.replace(/\/$/, "")}/chat/completions`;
  const headers = key ? { authorization: `Bearer ${key}` } : {};
  const limitField = chooseLimitField(server);
  const toTools = cacheTools((tool) => ({
    type: "function",
    function: simplifyTool(tool, PORTABLE_SCHEMA),
  }));

  return async (request) => {
    const body = {
      model: name,
      messages: toMessages(request, name),
      tools: request.tools.length > 0 ? toTools(request.tools) : undefined,
      [limitField]: request.maxOutputTokens,
      stream_options: { include_usage: true },
      ...extraBody,
      stream: true,
    };
    const response = await postJson(endpoint, headers, body, request.signal);
    if (Number(response.statusCode) >= 300) throw await readRefusal(response);
    return readChunks(response, request, name);
  };
}

/** An error with the fields that `readFailure` reads. The status tells enough if the body breaks off. */
async function readRefusal(response: IncomingMessage): Promise<Error> {
  const { statusCode, headers: responseHeaders } = response;
  const error = parseBody(await readText(response).catch(() => ""));
  return Object.assign(new Error(`Status ${statusCode}`), { statusCode, responseHeaders, error });
}

/** A proxy in front of the server may answer with plain text or HTML. */
function parseBody(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** OpenAI's reasoning models refuse `max_tokens`. Many other servers know nothing else. */
function chooseLimitField({ name, url, extraBody }: CompatibleServer): string {
  if ("max_tokens" in extraBody) return "max_tokens";
  const isOpenAi =
    "max_completion_tokens" in extraBody ||
    /^(o\d|gpt-[5-9])/.test(name) ||
    /\.openai\.(azure\.)?com$/.test(url.hostname);
  return isOpenAi ? "max_completion_tokens" : "max_tokens";
}
