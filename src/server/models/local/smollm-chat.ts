import type { Json } from "../../../protocol/json.js";
import { failed } from "../../../protocol/outcome.js";
import type { ModelMessage, ModelReply, ModelRequest, Prompt } from "../../turn/model.js";
import { type Call, inventedId, writeCall } from "./smollm-call.js";
import { Completion, type SmolLm } from "./smollm-completion.js";
import { CALL_START } from "./smollm-prompt.js";

const MAX_CALLS = 8;

// Grammars for a reply's first token. Small talk can draw bare JSON from the model.
const WORDS_OR_CALL = "root ::= [^{] .*";
const WORDS = "root ::= [^{<] .*";

/** Asks SmolLM3 for its reply: some words, then any calls. */
export async function chatWithSmolLm(model: SmolLm, request: ModelRequest): Promise<ModelReply> {
  const prompt = request.simplified?.() ?? request;
  const completion = new Completion(model, request);
  await completion.start(prompt);
  const mayCall = prompt.tools.length > 0;
  let text = await writeText(completion, mayCall ? WORDS_OR_CALL : WORDS, request.onText);

  const calls: Call[] = [];
  while (mayCall && completion.text.endsWith(CALL_START) && calls.length < MAX_CALLS) {
    const call = await writeCall(completion, prompt);
    if (!call || calls.some((other) => isSame(other, call))) break;
    const id = inventedId(call, prompt);
    if (id === undefined) {
      calls.push(call);
      for await (const _ of completion.write()) if (completion.text.trim()) break;
    } else if (calls.length === 0) {
      const refused = withRefusal(prompt, call, id);
      const lookUp = await writeLookUp(completion, refused);
      if (lookUp) calls.push(lookUp);
      else if (!completion.isCut) {
        await completion.start(refused);
        if (text) request.onText(" ");
        text += (text && " ") + (await writeText(completion, WORDS, request.onText));
      }
      break;
    }
  }

  const parts: ModelReply["parts"] = text ? [{ type: "text", text }] : [];
  for (const { name, arguments: args } of calls)
    parts.push({ type: "call", name, arguments: JSON.stringify(args) });
  return { parts, finish: completion.isCut ? "length" : "stop", usage: completion.usage };
}

/** Streams the reply up to its end or its first call. */
async function writeText(
  completion: Completion,
  opening: string,
  onText: (delta: string) => void,
): Promise<string> {
  let sent = "";
  const send = (): void => {
    // U+FFFD is half a character, which the next token completes.
    const text = completion.text
      .replace(CALL_START, "")
      .replace(/\uFFFD+$/, "")
      .trim();
    if (text.length > sent.length) onText(text.slice(sent.length));
    sent = text;
  };
  for await (const _ of completion.write(opening)) break;
  send();
  if (completion.text.endsWith(CALL_START)) return sent;
  for await (const _ of completion.write()) {
    send();
    if (completion.text.endsWith(CALL_START)) break;
  }
  return sent;
}

/** A call of a read-only function that may find the id, unless this turn has tried it already. */
async function writeLookUp(completion: Completion, prompt: Prompt): Promise<Call | undefined> {
  const tools = prompt.tools.filter(({ readOnly }) => readOnly);
  if (tools.length === 0) return undefined;
  await completion.start(prompt);
  completion.append(CALL_START);
  const call = await writeCall(completion, { ...prompt, tools });
  if (!call || inventedId(call, prompt) !== undefined) return undefined;
  const { messages } = prompt;
  const tried = messages
    .slice(messages.findLastIndex(({ role }) => role === "user"))
    .flatMap((message) => (message.role === "assistant" ? message.parts : []));
  return tried.some((part) => part.type === "call" && isSame(part, call)) ? undefined : call;
}

/** As if the app had refused the call. The history never holds this exchange. */
function withRefusal(prompt: Prompt, call: Call, id: Json): Prompt {
  const error = `Nothing has the id ${JSON.stringify(id)}. Look it up by name, or ask the user.`;
  const content = JSON.stringify(failed("unknown_id", error));
  const exchange: ModelMessage[] = [
    { role: "assistant", parts: [{ type: "call", id: "", ...call }], stale: false },
    { role: "tool", results: [{ callId: "", name: call.name, content, isError: true }] },
  ];
  return { ...prompt, messages: [...prompt.messages, ...exchange] };
}

function isSame(a: Call, b: Call): boolean {
  return a.name === b.name && JSON.stringify(a.arguments) === JSON.stringify(b.arguments);
}
