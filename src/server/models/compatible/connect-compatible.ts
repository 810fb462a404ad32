import type { JsonObject } from "../../../base/json.js";
import { cacheTools } from "../cache-tools.js";
import type { Send } from "../remote-model.js";
import { PORTABLE_SCHEMA, simplifyTool } from "../simplify-tool.js";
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
  const endpoint = `${url.origin}${url.pathname.replace(/\/$/, "")}/chat/completions${url.search}`;
  const headers = {
    "content-type": "application/json",
    ...(key && { authorization: `Bearer ${key}` }),
  };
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
    const response = await fetch(endpoint, {
      method: "POST",
      headers,
      body: JSON.stringify(body),
      signal: request.signal,
    });
    if (!response.ok) throw await readRefusal(response);
    return readChunks(response, request, name);
  };
}

/** An error with the fields that `readFailure` reads. The status tells enough if the body breaks off. */
async function readRefusal(response: Response): Promise<Error> {
  const { status, headers } = response;
  const text = await response.text().catch(() => "");
  return Object.assign(new Error(`Status ${status}`), { status, headers, error: parseBody(text) });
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
