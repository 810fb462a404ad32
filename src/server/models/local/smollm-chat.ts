import type { ModelReply, ModelRequest } from "../../turn/model.js";
import { nextCall } from "./smollm-calls.js";
import { complete, type Job, type SmolLm } from "./smollm-completion.js";
import { type ChatMessage, toExchanges, writerPrompt } from "./smollm-prompts.js";

const MARKUP = "<tool_";

/** Asks SmolLM2 for the next call, and if there is none, for an answer in words. */
export async function chatWithSmolLm(model: SmolLm, request: ModelRequest): Promise<ModelReply> {
  const usage = { inputTokens: 0, cachedInputTokens: 0, outputTokens: 0 };
  const job: Job = { ...model, request, usage, counted: new Set(), cut: false };
  const exchanges = toExchanges(request.messages);
  const call = await nextCall(job, exchanges);
  if (typeof call === "object") return { parts: [call], finish: "stop", usage };
  const prompt = writerPrompt(request.system, exchanges, call === "stuck");
  const text = job.cut ? "" : await writeAnswer(job, prompt);
  return {
    parts: text ? [{ type: "text", text }] : [],
    finish: job.cut ? "length" : "stop",
    usage,
  };
}

async function writeAnswer(job: Job, prompt: ChatMessage[]): Promise<string> {
  const tokens: number[] = [];
  let sent = "";
  const send = (text: string): void => {
    if (text.length <= sent.length) return;
    job.request.onText(text.slice(sent.length));
    sent = text;
  };
  let text = "";
  for await (const { token } of complete(job, job.writer, prompt, {})) {
    tokens.push(token);
    text = job.weights.detokenize(tokens).trimStart();
    if (text.includes(MARKUP)) break;
    // Holds back half a character, and what may yet become call markup.
    send(text.replace(/(\uFFFD+|<[a-z]{0,4})$/, ""));
  }
  send(text.split(MARKUP)[0] as string);
  return sent;
}
