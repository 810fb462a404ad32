import { IMAGES, readDataUrl, readNamedPdf } from "./sent-files.js";
import { fragments, Refusal, refuseBadNames, refuseIf, sign, subschemas } from "./strict-server.js";

/** What OpenAI's two protocols share, and what compatible servers copy. */
export const openAiErrors = {
  keyOf: (headers) => headers.authorization?.replace("Bearer ", ""),
  wrongKey: (headers) =>
    new Refusal(`Incorrect API key provided: ${headers.authorization}`, 401, "invalid_api_key"),
  unknownModel: () => new Refusal("The requested model does not exist.", 400, "model_not_found"),
  quota: () => new Refusal("You exceeded your current quota", 429, "insufficient_quota"),
  errorBody: (status, message, code = null) => ({
    error: { message, type: status < 500 ? "invalid_request_error" : "server_error", code },
  }),
};

export function checkOpenAiTools(tools) {
  refuseBadNames(
    tools.map(({ name }) => name),
    /^[\w-]{1,64}$/,
  );
  for (const { parameters } of tools) {
    refuseIf(
      parameters.type !== "object" ||
        ["anyOf", "oneOf", "allOf", "enum"].some((k) => k in parameters),
      "Schema must have type 'object' and no union or enum at the top level",
    );
    refuseIf(!parameters.properties, "Object schema missing properties");
    for (const { type, items, pattern } of subschemas(parameters)) {
      refuseIf([type].flat().includes("array") && !items, "Array schema missing items");
      refuseIf(pattern?.includes("\\p{"), "The pattern is not a 'regex'");
    }
  }
}

/** Checks the images and documents, those inside results too. */
function readFiles(input) {
  return input
    .flatMap(({ content, output }) => content ?? output ?? [])
    .flatMap((part) => {
      if (part.type === "input_image") return readDataUrl(part.image_url, IMAGES);
      return part.type === "input_file" ? readNamedPdf(part) : [];
    });
}

function check({ tools = [], input, store }) {
  checkOpenAiTools(tools);
  readFiles(input);
  const ids = input.flatMap(({ id }) => id ?? []);
  refuseIf(new Set(ids).size < ids.length, "Duplicate item found");

  const waiting = new Set();
  for (const [index, item] of input.entries()) {
    if (item.type === "function_call") waiting.add(item.call_id);
    if (item.type === "function_call_output") {
      refuseIf(!waiting.delete(item.call_id), "No tool call found for function call output");
    }
    refuseIf(
      store === false &&
        (item.type === "item_reference" || (item.type === "reasoning" && !item.encrypted_content)),
      "Items are not persisted when `store` is set to false",
    );
    if (item.type === "reasoning") {
      refuseIf(
        item.encrypted_content !== sign(item.id),
        "The encrypted content could not be verified",
      );
      const next = input[index + 1];
      refuseIf(
        next?.type !== "function_call" && next?.role !== "assistant",
        "Item of type 'reasoning' was provided without its required following item",
      );
    }
    // The id of an item that followed reasoning ends in that reasoning's id.
    const reasoningId = /^(?:msg|fc)_.*(rs_\w+)$/.exec(item.id)?.[1];
    refuseIf(
      reasoningId && !ids.includes(reasoningId),
      "Item was provided without its required 'reasoning' item",
    );
  }
  refuseIf(waiting.size > 0, "No tool output found for function call");
}

function stream({ reasoning, text, calls = [], finish }, body) {
  const serial = crypto.randomUUID().replaceAll("-", "");
  const suffix = reasoning === undefined ? serial : `rs_${serial}`;
  const events: object[] = [
    {
      type: "response.created",
      response: { id: `resp_${serial}`, created_at: 1, model: body.model },
    },
  ];
  let output_index = 0;
  function addItem(item, deltas, done) {
    events.push(
      { type: "response.output_item.added", output_index, item },
      ...deltas.map((delta) => ({ item_id: item.id, output_index, ...delta })),
    );
    if (done)
      events.push({ type: "response.output_item.done", output_index, item: { ...item, ...done } });
    output_index++;
  }

  if (reasoning !== undefined) {
    const type = "response.reasoning_summary_text.delta";
    const included = body.include?.includes("reasoning.encrypted_content");
    addItem(
      { type: "reasoning", id: suffix },
      fragments(reasoning).map((delta) => ({ type, summary_index: 0, delta })),
      { encrypted_content: included ? sign(suffix) : null },
    );
  }
  if (text) {
    addItem(
      { type: "message", id: `msg_${suffix}`, phase: calls.length ? "commentary" : "final_answer" },
      fragments(text).map((delta) => ({ type: "response.output_text.delta", delta })),
      {},
    );
  }
  for (const [index, { name, args }] of calls.entries()) {
    const call_id = `call_${index}${serial}`;
    const cut = finish === "length" && index === calls.length - 1;
    addItem(
      { type: "function_call", id: `fc_${index}${suffix}`, call_id, name, arguments: "" },
      fragments(args).map((delta) => ({ type: "response.function_call_arguments.delta", delta })),
      !cut && { arguments: fragments(args).join(""), status: "completed" },
    );
  }
  const reason = {
    length: "max_output_tokens",
    filtered: "content_filter",
    unknown: "interrupted",
  }[finish];
  const usage = {
    input_tokens: 100,
    input_tokens_details: { cached_tokens: 60 },
    output_tokens: 7,
  };
  return [
    ...events,
    {
      type: reason ? "response.incomplete" : "response.completed",
      response: { incomplete_details: reason && { reason }, usage },
    },
  ];
}

export const openAiResponses = {
  ...openAiErrors,
  path: /^\/v1\/responses$/,
  overflow: () =>
    new Refusal(
      "Your input exceeds the context window of this model",
      400,
      "context_length_exceeded",
    ),
  check,
  stream,
  closingEvents: 1,
  streamError: (message) => ({
    type: "error",
    sequence_number: 9,
    error: { type: "server_error", code: "server_error", message },
  }),
  view: ({ tools = [], input }) => ({
    tools,
    results: input
      .filter(({ type }) => type === "function_call_output")
      .map(({ output }) => output),
    files: readFiles(input),
  }),
};
