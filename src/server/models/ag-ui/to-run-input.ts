// Words a request as AG-UI's `RunAgentInput`. Frameworks that keep a thread merge its messages by id,
// so the agent's messages go back under the ids that it gave them, and ours keep theirs in every run.
import { randomUUID } from "node:crypto";
import type { JsonSchema } from "../../../protocol/catalog.js";
import type { AgentRun, AssistantMessage, ModelRequest, ToolMessage } from "../model.js";
import { userText } from "../user-text.js";
import { answerInterrupts, openInterrupts, type ResumeEntry } from "./interrupts.js";
import { type Origin, originOf, SEPARATOR } from "./origin.js";
import { asTheAgentGaveIt } from "./own-results.js";

const GUIDE = "How to use the tools of the web app that the user is in";

export interface RunInput {
  protocolVersion: "1.0";
  threadId: string;
  runId: string;
  parentRunId?: string;
  messages: Message[];
  tools: { name: string; description: string; parameters: JsonSchema }[];
  context: { description: string; value: string }[];
  state: object;
  forwardedProps: Pick<AgentRun, "user" | "conversationId">;
  resume?: ResumeEntry[];
}

interface Message {
  id: string;
  role: "system" | "user" | "assistant" | "reasoning" | "tool";
  content?: string;
  toolCalls?: ToolCall[];
  toolCallId?: string;
  encryptedValue?: string;
  subagentRunId?: string;
}

interface ToolCall {
  id: string;
  type: "function";
  function: { name: string; arguments: string };
  encryptedValue?: string;
}

export function toRunInput(request: ModelRequest, run: AgentRun): RunInput {
  const { threadId, conversationId, user, approved } = run;
  const history = toHistory(request);
  const interrupts = openInterrupts(request.messages);
  const results = new Map(history.map(({ toolCallId, content }) => [toolCallId, content]));
  const resume = answerInterrupts(request.messages, results, approved);

  // The agent itself gives the result of a call that it asked about, whatever the user answered.
  const asked = interrupts.filter(({ kind }) => kind === "approval").map(({ callId }) => callId);
  const messages = history.filter(({ toolCallId }) => !toolCallId || !asked.includes(toolCallId));
  return {
    protocolVersion: "1.0",
    threadId,
    runId: randomUUID(),
    // Some frameworks drop a client's system message, and others ignore `context`. The guide is in both.
    messages: [{ id: `${threadId}-guide`, role: "system", content: request.system }, ...messages],
    context: [{ description: GUIDE, value: request.system }],
    tools: request.tools.map(({ name, description, parameters }) => ({
      name,
      description,
      parameters,
    })),
    state: {},
    forwardedProps: { user, conversationId },
    ...(resume.length > 0 && { parentRunId: interrupts[0]?.runId, resume }),
  };
}

function toHistory({ messages }: ModelRequest): Message[] {
  const history = new History();
  for (const [index, message] of messages.entries()) {
    if (message.role === "user") history.addUser(message.id ?? `${index}`, userText(message));
    else if (message.role === "assistant") history.addAssistant(message, message.id ?? `${index}`);
    else history.addResults(message);
  }
  return history.messages;
}

/** One message of the agent may be stored across several steps. This puts it together again. */
class History {
  readonly messages: Message[] = [];
  /** By role, run and id. */
  readonly #agentMessages = new Map<string, Message>();
  /** The calls so far, by our id. */
  readonly #calls = new Map<string, { id: string; origin?: Origin; parent: Message }>();
  readonly #places = new Map<ToolCall, number>();

  addUser(id: string, content: string): void {
    this.messages.push({ id, role: "user", content });
  }

  addAssistant({ parts, stale }: AssistantMessage, stepId: string): void {
    for (const part of parts) {
      const origin = originOf(part);
      if (part.type === "reasoning" && (stale || !origin)) continue;
      const role = part.type === "reasoning" ? "reasoning" : "assistant";
      const message = this.#messageFor(role, origin ?? { runId: "", messageId: stepId });
      if (origin?.messageValue && !stale) message.encryptedValue = origin.messageValue;

      if (part.type !== "call") {
        const text = origin?.isSeparated ? part.text.slice(SEPARATOR.length) : part.text;
        message.content = (message.content ?? "") + text;
        continue;
      }
      const { id, name, value } = origin?.call ?? { id: part.id, name: part.name };
      const call: ToolCall = {
        id,
        type: "function",
        function: { name, arguments: JSON.stringify(part.arguments) },
        encryptedValue: value,
      };
      this.#places.set(call, origin?.call?.index ?? 0);
      const placeOf = (each: ToolCall): number => this.#places.get(each) ?? 0;
      message.toolCalls = [...(message.toolCalls ?? []), call].sort(
        (a, b) => placeOf(a) - placeOf(b),
      );
      this.#calls.set(part.id, { id, origin, parent: message });
    }
  }

  addResults({ results }: ToolMessage): void {
    for (const { callId, content } of results) {
      const call = this.#calls.get(callId);
      if (!call) continue;
      const { resultId, resultValue, isOwn } = call.origin?.call ?? {};
      // Vendors want a result straight after the message with its call, which may not be the last.
      let place = this.messages.lastIndexOf(call.parent) + 1;
      while (this.messages[place]?.role === "tool") place++;
      this.messages.splice(place, 0, {
        id: resultId ?? `${call.parent.id}-${call.id}-result`,
        role: "tool",
        toolCallId: call.id,
        content: isOwn ? asTheAgentGaveIt(content) : content,
        encryptedValue: resultValue,
        subagentRunId: call.origin?.subagentRunId,
      });
    }
  }

  #messageFor(role: Message["role"], { runId, messageId, subagentRunId }: Origin): Message {
    const key = `${role} ${runId} ${messageId}`;
    const known = this.#agentMessages.get(key);
    if (known) return known;
    const message = { id: messageId, role, subagentRunId };
    this.#agentMessages.set(key, message);
    this.messages.push(message);
    return message;
  }
}
