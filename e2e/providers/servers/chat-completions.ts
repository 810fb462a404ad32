import { CALL_SIGNATURE, NO_SIGNATURE } from "./gemini.js";
import { checkOpenAiTools, openAiErrors } from "./openai-responses.js";
import { IMAGES, readDataUrl, readNamedPdf } from "./sent-files.js";
import { fragments, Refusal, refuseIf, subschemas } from "./strict-server.js";

/** What llama.cpp can't turn into a grammar. */
function checkGrammar(parameters) {
  for (const schema of subschemas(parameters)) {
    const { type, anyOf, oneOf, pattern, maxLength } = schema;
    refuseIf(!type && !anyOf && !oneOf && !schema.enum, "Unrecognized schema");
    refuseIf(pattern && !/^\^.*\$$/.test(pattern), "Pattern must start with '^' and end with '$'");
    refuseIf(/\\[dws]/.test(pattern) || maxLength >= 2000, "Failed to parse grammar");
  }
}

function parses(json) {
  try {
    return typeof JSON.parse(json) === "object";
  } catch {
    return false;
  }
}

function readFiles(messages) {
  return messages.flatMap(({ role, content }) =>
    (Array.isArray(content) ? content : [])
      .filter(({ type }) => type !== "text")
      .map((part) => {
        refuseIf(role !== "user", "Image URLs are only allowed for messages with role 'user'");
        return part.type === "file"
          ? readNamedPdf(part.file)
          : readDataUrl(part.image_url.url, IMAGES);
      }),
  );
}

/** The rules of several servers at once. The model's name turns on those that exclude others. */
function check({ model, tools, messages, ...rest }) {
  refuseIf(tools?.length === 0, "'tools' is too short");
  checkOpenAiTools(tools?.map((tool) => tool.function) ?? []);
  for (const tool of tools ?? []) checkGrammar(tool.function.parameters);
  const unknown = model.startsWith("gpt-5") ? "max_tokens" : "max_completion_tokens";
  refuseIf(unknown in rest, `Unsupported parameter: '${unknown}'`);

  readFiles(messages);

  const turnStart = messages.findLastIndex(({ role }) => role === "user");
  const waiting = new Set();
  for (const [index, message] of [...messages, { role: "end" }].entries()) {
    const { role, tool_calls: calls = [] } = message;
    if (role === "tool") {
      refuseIf(!waiting.delete(message.tool_call_id), "A 'tool' message must answer 'tool_calls'");
      continue;
    }
    refuseIf(waiting.size > 0, "'tool_calls' must be followed by a tool message for each id");
    refuseIf(role === messages[index - 1]?.role, "Conversation roles must alternate");
    refuseIf(role === "assistant" && !message.content && !calls.length, "Empty assistant message");
    refuseIf(
      model.includes("mistral") && role === "user" && messages[index - 1]?.role === "tool",
      "Unexpected role 'user' after role 'tool'",
    );
    for (const { id, function: call } of calls) {
      refuseIf(!/^[a-zA-Z0-9]{9}$/.test(id), "Tool call id must be 9 letters and digits");
      refuseIf(!parses(call.arguments), "Failed to parse tool call arguments as JSON");
      waiting.add(id);
    }
    refuseIf(
      model.startsWith("deepseek-v4") && role === "assistant" && !("reasoning_content" in message),
      "The `reasoning_content` in the thinking mode must be passed back to the API.",
    );
    refuseIf(
      model.includes("mistral") && "reasoning_content" in message,
      "Extra inputs are not permitted",
    );
    if (calls.length === 0 || index < turnStart) continue;
    if (model.startsWith("google/")) {
      // OpenRouter finds a call's signature by the call's id.
      const detail = message.reasoning_details?.find(({ id }) => id === calls[0].id);
      refuseIf(
        ![NO_SIGNATURE, CALL_SIGNATURE].includes(detail?.data),
        "Gemini models require OpenRouter reasoning details to be preserved in each request",
      );
    }
    refuseIf(
      model.startsWith("deepseek") && message.reasoning_content === undefined,
      "Missing `reasoning_content` field in the assistant message",
    );
    const signature = calls[0].extra_content?.google.thought_signature;
    refuseIf(
      model.startsWith("gemini") && ![NO_SIGNATURE, CALL_SIGNATURE].includes(signature),
      "Function call is missing a thought_signature",
    );
  }
}

export function chunk(delta, finish_reason = null) {
  return { object: "chat.completion.chunk", choices: [{ index: 0, delta, finish_reason }] };
}

/** Each family of models has its own way to send reasoning. */
function wordDeltas(model, reasoning, text) {
  if (model.includes("mistral")) {
    const part = (text) => ({ type: "text", text });
    return [
      ...fragments(reasoning).map((piece) => ({ type: "thinking", thinking: [part(piece)] })),
      ...fragments(text).map(part),
    ].map((content) => ({ content: [content] }));
  }
  if (model.startsWith("minimax") && reasoning !== undefined) {
    return fragments(`<think>${reasoning}</think>\n\n${text ?? ""}`).map((content) => ({
      content,
    }));
  }
  return [
    { role: "assistant", content: "", reasoning_content: reasoning === undefined ? null : "" },
    ...fragments(reasoning).map((reasoning_content) => ({ reasoning_content })),
    ...fragments(text).map((content) => ({ content })),
  ];
}

function stream({ reasoning, text, calls = [], finish }, { model, stream_options }) {
  const ids = calls.map(() => `call_${crypto.randomUUID()}`);
  const signature = {
    type: "reasoning.encrypted",
    format: "google-gemini-v1",
    id: ids[0],
    data: CALL_SIGNATURE,
  };
  const deltas = [
    ...wordDeltas(model, reasoning, text),
    ...(model.startsWith("google/") && ids[0] ? [{ reasoning_details: [signature] }] : []),
    ...calls
      .flatMap(({ name, args }, index) => [
        {
          index,
          id: ids[index],
          function: { name },
          ...(model.startsWith("gemini") &&
            index === 0 && { extra_content: { google: { thought_signature: CALL_SIGNATURE } } }),
        },
        ...fragments(args).map((piece) => ({ index, function: { arguments: piece } })),
      ])
      .map((call) => ({ tool_calls: [call] })),
  ];
  const usage = {
    prompt_tokens: 100,
    prompt_tokens_details: { cached_tokens: 60 },
    completion_tokens: 7,
  };
  const reason = { length: "length", filtered: "content_filter", unknown: "interrupted" }[finish];
  return [
    ...deltas.map((delta) => chunk(delta)),
    chunk({}, reason ?? (calls.length ? "tool_calls" : "stop")),
    { choices: [], usage: stream_options?.include_usage ? usage : null },
    "[DONE]",
  ];
}

export const chatCompletions = {
  ...openAiErrors,
  path: /^\/v1\/chat\/completions(\?|$)/,
  overflow: () => new Refusal("the request exceeds the available context size"),
  check,
  stream,
  closingEvents: 3,
  streamError: (message) => ({ error: { code: 500, message, type: "server_error" } }),
  view: ({ tools = [], messages }) => ({
    tools: tools.map((tool) => tool.function),
    results: messages.filter(({ role }) => role === "tool").map(({ content }) => content),
    files: readFiles(messages),
  }),
};
