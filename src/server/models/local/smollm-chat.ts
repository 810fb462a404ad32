import type { ModelReply, ModelRequest, Prompt } from "../model.js";
import { type Call, inventedId, isSameCall, writeCall } from "./smollm-call.js";
import { Completion, type SmolLm } from "./smollm-completion.js";
import { postponedTool, withRefusal, writeLookUp } from "./smollm-look-up.js";
import { CALL_START } from "./smollm-prompt.js";

const MAX_CALLS = 8;

/** Grammars for a reply's first token. Small talk can draw bare JSON or tags from the model. */
const OPENINGS = {
  any: "root ::= [^{] .*",
  words: "root ::= [^{<] .*",
};

/** Asks SmolLM3 for its reply: some words, then any calls. */
export async function chatWithSmolLm(model: SmolLm, request: ModelRequest): Promise<ModelReply> {
  const prompt = request.simplified?.() ?? request;
  const completion = new Completion(model, request);
  const postponed = postponedTool(prompt);
  const mayCall = prompt.tools.length > 0;
  let text = "";
  if (postponed) await completion.start(prompt, CALL_START);
  else {
    await open(completion, prompt, mayCall ? "any" : "words");
    text = await writeText(completion, request.onText);
  }

  const calls: Call[] = [];
  while (mayCall && completion.text.endsWith(CALL_START) && calls.length < MAX_CALLS) {
    const tools = postponed && calls.length === 0 ? [postponed] : prompt.tools;
    const call = await writeCall(completion, { ...prompt, tools });
    if (!call || calls.some((other) => isSameCall(other, call))) break;
    const id = inventedId(call, prompt);
    if (id === undefined) {
      calls.push(call);
      for await (const _ of completion.write()) if (completion.text.trim()) break;
      continue;
    }
    // After other calls it just waits, since their results may hold the id.
    if (calls.length > 0) break;
    const refused = withRefusal(prompt, call, id);
    const lookUp = await writeLookUp(completion, refused, call.name);
    if (lookUp) calls.push(lookUp);
    else if (!completion.isCut) {
      await open(completion, refused, "words");
      if (text) request.onText(" ");
      text += (text && " ") + (await writeText(completion, request.onText));
    }
    break;
  }

  const parts: ModelReply["parts"] = text ? [{ type: "text", text }] : [];
  for (const call of calls)
    parts.push({ ...call, type: "call", arguments: JSON.stringify(call.arguments) });
  return { parts, finish: completion.isCut ? "length" : "stop", usage: completion.usage };
}

/** Starts a reply, and writes its first token. */
async function open(
  completion: Completion,
  prompt: Prompt,
  opening: keyof typeof OPENINGS,
): Promise<void> {
  await completion.start(prompt);
  for await (const _ of completion.write(OPENINGS[opening])) break;
  // No grammar can admit the call's tag and refuse its first characters.
  const isOtherTag = completion.text.startsWith("<") && completion.text !== CALL_START;
  if (isOtherTag) await open(completion, prompt, "words");
}

/** Streams an opened reply up to its end or its first call. */
async function writeText(completion: Completion, onText: (delta: string) => void): Promise<string> {
  let sent = "";
  const rest = completion.write();
  do {
    // U+FFFD is half a character, which the next token completes.
    const text = completion.text
      .replace(CALL_START, "")
      .replace(/\uFFFD+$/, "")
      .trim();
    if (text.length > sent.length) onText(text.slice(sent.length));
    sent = text;
  } while (!completion.text.endsWith(CALL_START) && !(await rest.next()).done);
  await rest.return(undefined);
  return sent;
}
