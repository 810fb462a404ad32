import { IMAGES, PDF, readFile } from "./sent-files.js";
import { fragments, Refusal, refuseBadNames, refuseIf, sign, subschemas } from "./strict-server.js";

/** Thinking is bound to all that came before it. Cache breakpoints are free to move. */
function signThinking({ system, tools, messages }, index, thinking) {
  const prefix = JSON.stringify([system, tools, messages.slice(0, index)], (key, value) =>
    key === "cache_control" ? undefined : value,
  );
  return sign(prefix, thinking);
}

function checkTools(tools) {
  refuseBadNames(
    tools.map(({ name }) => name),
    /^[\w-]{1,64}$/,
  );
  for (const { input_schema: root } of tools) {
    refuseIf(root.type !== "object", "input_schema.type: Input should be 'object'");
    refuseIf(
      root.anyOf || root.oneOf || root.allOf,
      "input_schema does not support oneOf, allOf, or anyOf at the top level",
    );
    for (const { pattern } of subschemas(root)) {
      refuseIf(pattern?.includes("\\p{"), "JSON schema is invalid");
    }
  }
}

function idsOf(message, type, field) {
  return (message?.content ?? [])
    .filter((block) => block.type === type)
    .map((block) => block[field]);
}

/** Checks the images and documents, those inside results too. */
function readFiles(messages) {
  const files = messages
    .flatMap(({ content }) => content)
    .flatMap((block) => (Array.isArray(block.content) ? block.content : [block]))
    .filter(({ type }) => type === "image" || type === "document")
    .map(({ type, source }) => {
      const isImage = type === "image";
      refuseIf(isImage && source.data.length > 5 * 2 ** 20, "image exceeds 5 MB maximum");
      return readFile(source.media_type, source.data, isImage ? IMAGES : [PDF]);
    });
  const images = files.filter(({ mediaType }) => mediaType !== PDF);
  const longestSide = images.length > 20 ? 2_000 : 8_000;
  for (const { bytes } of images.filter(({ mediaType }) => mediaType === "image/png")) {
    refuseIf(
      Math.max(bytes.readUInt32BE(16), bytes.readUInt32BE(20)) > longestSide,
      `At least one of the image dimensions exceed max allowed size: ${longestSide} pixels`,
    );
  }
  return files;
}

function check(body) {
  const { system = [], tools = [], messages, max_tokens } = body;
  checkTools(tools);
  readFiles(messages);
  refuseIf(!max_tokens, "max_tokens: Field required");
  const blocks = [...system, ...tools, ...messages.flatMap(({ content }) => content)];
  refuseIf(
    blocks.filter((block) => block.cache_control).length > 4,
    "A maximum of 4 blocks with cache_control may be provided",
  );
  refuseIf(
    blocks.some(({ type, text }) => type === "text" && !text.trim()),
    "Text content blocks must contain non-whitespace text",
  );

  for (const [index, message] of messages.entries()) {
    refuseIf(message.content.length === 0, "All messages must have non-empty content");
    const calls = idsOf(message, "tool_use", "id");
    const opening = { content: messages[index + 1]?.content.slice(0, calls.length) };
    refuseIf(
      calls.some((id) => !idsOf(opening, "tool_result", "tool_use_id").includes(id)),
      "`tool_use` ids were found without `tool_result` blocks immediately after",
    );
    for (const block of message.content) {
      if (block.type === "tool_use") {
        refuseIf(typeof block.input !== "object", "tool_use.input: Input should be a dictionary");
      } else if (block.type === "tool_result") {
        refuseIf(
          !idsOf(messages[index - 1], "tool_use", "id").includes(block.tool_use_id),
          "Unexpected `tool_use_id` found in `tool_result` blocks",
        );
      } else if (block.type === "thinking") {
        refuseIf(!block.signature, "thinking.signature: Field required");
        refuseIf(
          block.signature !== signThinking(body, index, block.thinking),
          "Invalid `signature` in `thinking` block. The block is bound to a different conversation",
        );
      }
    }
  }
  refuseIf(messages.at(-1).role !== "user", "The conversation must end with a user message");

  const question = messages.findLastIndex(
    ({ role, content }) => role === "user" && content[0].type !== "tool_result",
  );
  const opening = messages[question + 1]?.content[0];
  refuseIf(
    body.thinking?.type === "enabled" && opening && opening.type !== "thinking",
    "When `thinking` is enabled, a final `assistant` message must start with a thinking block",
  );
}

function stream({ reasoning, text, calls = [], finish }, body) {
  const blocks = [];
  if (reasoning !== undefined) {
    const signature = signThinking(body, body.messages.length, reasoning);
    blocks.push([
      { type: "thinking", thinking: "" },
      ...fragments(reasoning).map((thinking) => ({ type: "thinking_delta", thinking })),
      { type: "signature_delta", signature },
    ]);
  }
  if (text) {
    blocks.push([
      { type: "text", text: "" },
      ...fragments(text).map((text) => ({ type: "text_delta", text })),
    ]);
  }
  for (const { name, args } of calls) {
    blocks.push([
      { type: "tool_use", id: `toolu_${crypto.randomUUID()}`, name, input: {} },
      ...fragments(args).map((partial_json) => ({ type: "input_json_delta", partial_json })),
    ]);
  }
  const usage = { input_tokens: 30, cache_creation_input_tokens: 10, cache_read_input_tokens: 60 };
  const stop_reason =
    { length: "max_tokens", filtered: "refusal", unknown: "interrupted" }[finish] ??
    (calls.length ? "tool_use" : "end_turn");
  return [
    {
      type: "message_start",
      message: { id: "msg_1", role: "assistant", model: body.model, usage },
    },
    { type: "ping" },
    ...blocks.flatMap(([content_block, ...deltas], index) => [
      { type: "content_block_start", index, content_block },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 7 } },
    { type: "message_stop" },
  ];
}

const ERROR_TYPES = {
  400: "invalid_request_error",
  401: "authentication_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

function errorBody(status, message) {
  return { type: "error", error: { type: ERROR_TYPES[status] ?? "api_error", message } };
}

export const anthropicMessages = {
  path: /^\/v1\/messages$/,
  keyOf: (headers) => headers["x-api-key"],
  wrongKey: () => new Refusal("invalid x-api-key", 401),
  overflow: () => new Refusal("prompt is too long: 208310 tokens > 200000 maximum"),
  quota: () => new Refusal("Your credit balance is too low to access the Anthropic API"),
  errorBody,
  check,
  stream,
  closingEvents: 2,
  keepAlive: 'event: ping\ndata: {"type":"ping"}\n\n',
  unknownModel: () => new Refusal("model: a-retired-one", 404),
  streamError: (message) => errorBody(529, message),
  view: ({ tools = [], messages }) => ({
    tools: tools.map(({ input_schema, ...tool }) => ({ ...tool, parameters: input_schema })),
    results: messages.flatMap((message) => idsOf(message, "tool_result", "content")),
    files: readFiles(messages),
  }),
};
