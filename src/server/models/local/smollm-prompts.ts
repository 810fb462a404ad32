import type { CallPart, ModelMessage, ModelTool } from "../../turn/model.js";

export interface ChatMessage {
  role: "system" | "user" | "assistant";
  content: string;
}

/** A user's message and all that followed it. */
export interface Exchange {
  context: string;
  text: string;
  calls: (CallPart & { result: string; isError: boolean })[];
  answer: string;
}

export const CALLS_START = "<tool_call>[";

/**
 * The caller sees the page's context only for such a request. Otherwise it leaks into calls: the
 * year in a query, a trip to the page.
 */
const POINTS_AT_CONTEXT = /\b(this|these|it|here|current|today|tomorrow|yesterday|next|last)\b/i;
const REPORT = "Tell me the result in one or two plain sentences.";
const STUCK = "You could not do this. Say so, and ask me which one I mean.";

export function toExchanges(messages: ModelMessage[]): Exchange[] {
  const exchanges: Exchange[] = [];
  let asked: CallPart[] = [];
  for (const message of messages) {
    const last = exchanges.at(-1);
    if (message.role === "user") {
      exchanges.push({ context: message.context, text: message.text, calls: [], answer: "" });
    } else if (message.role === "assistant") {
      asked = message.parts.filter((part) => part.type === "call");
      for (const part of message.parts) if (last && part.type === "text") last.answer += part.text;
    } else {
      for (const [index, { content, isError }] of message.results.entries()) {
        const call = asked[index];
        if (call) last?.calls.push({ ...call, result: content, isError });
      }
    }
  }
  return exchanges;
}

/**
 * SmolLM2 learned to turn a request into calls, and never saw a result. So results are given as
 * facts that precede the request, which it then answers afresh.
 */
export function callerPrompt(tools: readonly ModelTool[], exchanges: Exchange[]): ChatMessage[] {
  const prompt: ChatMessage[] = [{ role: "system", content: callerInstructions(tools) }];
  let facts = "";
  for (const exchange of exchanges) {
    const { text, calls } = exchange;
    if (exchange === exchanges.at(-1)) {
      const needsContext = POINTS_AT_CONTEXT.test(text);
      const context = needsContext ? plainContext(exchange) : "";
      prompt.push({ role: "user", content: join(facts, context, results(exchange), text) });
    } else {
      const list = calls.filter((call) => !call.isError).map(formatCall);
      prompt.push(
        { role: "user", content: join(facts, text) },
        { role: "assistant", content: `${CALLS_START}${list.join(", ")}]</tool_call>` },
      );
      facts = results(exchange);
    }
  }
  return prompt;
}

/** A plain chat with no tools in it: once it has seen a tool list, the model only calls or refuses. */
export function writerPrompt(system: string, exchanges: Exchange[], stuck: boolean): ChatMessage[] {
  return [
    { role: "system", content: system },
    ...exchanges.flatMap((exchange): ChatMessage[] => {
      const { text, calls, answer } = exchange;
      const current = exchange === exchanges.at(-1);
      const task = current && stuck ? STUCK : calls.length > 0 ? REPORT : "";
      const messages: ChatMessage[] = [
        // Inside the user's message, the model takes the context for a question and answers it.
        { role: "system", content: plainContext(exchange) },
        { role: "user", content: join(text, results(exchange), task) },
        { role: "assistant", content: current ? "" : answer },
      ];
      return messages.filter(({ content }) => content);
    }),
  ];
}

/** The `<tools>` and `<tool_call>` markup is what the model was trained on. */
function callerInstructions(tools: readonly ModelTool[]): string {
  const list = tools.map(({ name, description, parameters }) => ({
    name,
    description,
    parameters,
  }));
  return [
    "You turn a user's request into function calls.",
    "Choose the one or more calls that carry out the request. If no function fits, or the request lacks a required value, say so instead.",
    "",
    "These tools are available:",
    `<tools>${JSON.stringify(list)}</tools>`,
    "",
    "Reply in EXACTLY the format below, with NO other text. Give each argument its right type. When no call is needed, the list is empty: '[]'.",
    CALLS_START,
    '{"name": "first_function", "arguments": {"parameter": "value"}},',
    "... (further calls, if any)",
    "]</tool_call>",
  ].join("\n");
}

function formatCall(call: CallPart): string {
  return `{"name": ${JSON.stringify(call.name)}, "arguments": ${JSON.stringify(call.arguments)}}`;
}

/** Shown tags, the model wraps its answer in tags too. */
function plainContext({ context }: Exchange): string {
  return context.replace(/<\/?[\w-]+>/g, "").trim();
}

function results({ calls }: Exchange): string {
  return calls.map(({ name, result }) => `Result of ${name}: ${result}`).join("\n");
}

function join(...paragraphs: string[]): string {
  return paragraphs.filter(Boolean).join("\n\n");
}
