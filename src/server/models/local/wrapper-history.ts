import type { Json } from "../../../base/json.js";
import type { ModelMessage } from "../model.js";
import { userText } from "../user-text.js";
import type { ChatCall, ChatItem } from "./llama.js";

/** node-llama-cpp keeps all the steps of a turn in one item, with each result inside its call. */
export function toWrapperHistory(system: string, messages: ModelMessage[]): ChatItem[] {
  const history: ChatItem[] = [{ type: "system", text: system }];
  let response: (string | ChatCall)[] = [];
  let calls: ChatCall[] = [];
  for (const message of messages) {
    if (message.role === "user") {
      response = [];
      history.push({ type: "user", text: userText(message) }, { type: "model", response });
    } else if (message.role === "assistant") {
      calls = [];
      for (const part of message.parts) {
        if (part.type === "text") response.push(part.text);
        if (part.type !== "call") continue;
        const call: ChatCall = {
          type: "functionCall",
          name: part.name,
          params: part.arguments,
          result: null,
          startsNewChunk: calls.length === 0,
        };
        calls.push(call);
        response.push(call);
      }
    } else {
      for (const [index, call] of calls.entries()) {
        call.result = parseResult(message.results[index]?.content ?? "");
      }
    }
  }
  return history;
}

/** The wrappers write a result as JSON, so JSON text would be quoted twice. */
function parseResult(content: string): Json {
  try {
    return JSON.parse(content);
  } catch {
    return content;
  }
}
