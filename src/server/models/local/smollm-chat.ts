import type { ModelReply, ModelRequest, ModelTool, Prompt } from "../model.js";
import { type Call, hasInventedId, isSameCall, writeCall } from "./smollm-call.js";
import { Completion, type SmolLm } from "./smollm-completion.js";
import { postponedTool, withRefusal, writeLookUp } from "./smollm-look-up.js";
import { CALL_START } from "./smollm-prompt.js";
import { shortPrompt } from "./smollm-short-prompt.js";

const MAX_CALLS = 8;

/** Grammars for a reply's first token. Small talk can draw bare JSON or tags from the model. */
const OPENINGS = {
  any: "root ::= [^{] .*",
  words: "root ::= [^{<] .*",
};

/** Asks SmolLM3 for its reply: some words, then any calls. */
export async function chatWithSmolLm(model: SmolLm, request: ModelRequest): Promise<ModelReply> {
  const prompt = shortPrompt(request);
  const completion = new Completion(model, request);
  const postponed = postponedTool(prompt);
  let text = "";
  if (postponed) {
    await completion.start(prompt, CALL_START);
  } else {
    await open(completion, prompt, prompt.tools.length > 0 ? "any" : "words");
    text = await writeText(completion, request.onText);
  }

  const { calls, invented } = await writeCalls(completion, prompt, postponed, request.onCall);
  // After other calls, one with an invented id just waits, since their results may hold the real id.
  if (invented && calls.length === 0) {
    const refused = withRefusal(prompt, invented);
    const lookUp = await writeLookUp(completion, refused, invented.name);
    if (lookUp) {
      calls.push(lookUp);
    } else if (!completion.isCut) {
      await open(completion, refused, "words");
      if (text) {
        text += " ";
        request.onText(" ");
      }
      text += await writeText(completion, request.onText);
    }
  }

  const parts: ModelReply["parts"] = text ? [{ type: "text", text }] : [];
  for (const call of calls) {
    parts.push({ ...call, type: "call", arguments: JSON.stringify(call.arguments) });
  }
  return { parts, finish: completion.isCut ? "length" : "stop", usage: completion.usage };
}

/** Writes calls for as long as the model starts new ones, up to the first with an invented id. */
async function writeCalls(
  completion: Completion,
  prompt: Prompt,
  first: ModelTool | undefined,
  onCall: ModelRequest["onCall"],
): Promise<{ calls: Call[]; invented?: Call }> {
  const calls: Call[] = [];
  if (prompt.tools.length === 0) return { calls };
  while (completion.text.endsWith(CALL_START) && calls.length < MAX_CALLS) {
    const tools = first && calls.length === 0 ? [first] : prompt.tools;
    const call = await writeCall(completion, { ...prompt, tools });
    if (!call || calls.some((other) => isSameCall(other, call))) break;
    if (hasInventedId(call, prompt)) return { calls, invented: call };
    // Only now, since a call that is still being written may yet be dropped above.
    onCall?.(calls.length, { name: call.name, arguments: JSON.stringify(call.arguments) });
    calls.push(call);
    // The next token that isn't white space shows whether another call follows.
    for await (const _ of completion.write()) {
      if (completion.text.trim()) break;
    }
  }
  return { calls };
}

/** Starts a reply, and writes its first token. */
async function open(
  completion: Completion,
  prompt: Prompt,
  opening: keyof typeof OPENINGS,
): Promise<void> {
  await completion.start(prompt);
  for await (const _ of completion.write(OPENINGS[opening])) break;
  // A grammar that allows `<tool_call>` also allows a token of just `<`. If the model used that to
  // start some other tag, it starts again in words.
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
