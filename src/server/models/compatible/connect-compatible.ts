import type { APIError } from "openai";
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
  const { OpenAI } = await import("openai");

  class Client extends OpenAI {
    /** The client keeps only a body's `error` field, which vLLM, Mistral and Gemini may not have. */
    protected override makeStatusError(
      status: number,
      body: object | undefined,
      text: string | undefined,
      headers: Headers,
    ): APIError {
      return super.makeStatusError(status, { error: body ?? text }, text, headers);
    }
  }

  // The client adds headers from OPENAI_* variables, and no option turns all of them off. None of
  // its headers is sent, so nothing that is meant for OpenAI reaches another server.
  const headers = {
    "content-type": "application/json",
    ...(key && { authorization: `Bearer ${key}` }),
  };
  const client = new Client({
    baseURL: url.origin + url.pathname,
    defaultQuery: Object.fromEntries(url.searchParams),
    apiKey: "unused",
    fetch: (input, init) => fetch(input, { ...init, headers }),
    maxRetries: 0,
    logLevel: "off",
  });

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
    const options = { body, signal: request.signal, stream: true };
    return readChunks(await client.post("/chat/completions", options).asResponse(), request, name);
  };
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
