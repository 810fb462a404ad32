import { PDF, readFile } from "./sent-files.js";
import { fragments, Refusal, refuseBadNames, refuseIf, sign, subschemas } from "./strict-server.js";

export const NO_SIGNATURE = "skip_thought_signature_validator";

export const CALL_SIGNATURE = sign("call");

/** The fields of the API's `Schema` message, which `parameters` is parsed into. */
const SUBSET = new Set(
  `type format title description nullable enum items minItems maxItems properties required anyOf
   minProperties maxProperties minLength maxLength pattern example propertyOrdering default minimum
   maximum`.split(/\s+/),
);

function checkSubset(parameters) {
  refuseIf(parameters.type !== "object", "parameters should be of type OBJECT");
  for (const schema of subschemas(parameters)) {
    const { type, anyOf, items, properties, required = [], format } = schema;
    for (const key of Object.keys(schema)) refuseIf(!SUBSET.has(key), `Unknown name "${key}"`);
    refuseIf(Array.isArray(type), "Proto field is not repeating, cannot start list");
    refuseIf(!type && !anyOf, "type: must be specified when not using any_of");
    refuseIf(
      anyOf && (type || items || properties),
      "When using any_of, it must be the only field set",
    );
    refuseIf(type === "array" && !items, "items: missing field");
    refuseIf(properties && type !== "object", "properties: only allowed for OBJECT type");
    refuseIf(
      required.some((name) => !Object.hasOwn(properties ?? {}, name)),
      "required: property is not defined",
    );
    refuseIf(schema.enum && type !== "string", "enum: only allowed for STRING type");
    refuseIf(schema.enum?.includes(""), "enum: cannot be empty");
    refuseIf(
      type === "string" && format && !["enum", "date-time"].includes(format),
      "format: only 'enum' and 'date-time' are supported for STRING type",
    );
  }
}

function declarationsOf({ tools = [] }) {
  return tools.flatMap(({ functionDeclarations }) => functionDeclarations);
}

function partsOf(content, kind) {
  return content?.parts.filter((part) => kind in part) ?? [];
}

/** Checks the images and documents, those inside results too. GIF isn't among the types. */
function readFiles(contents) {
  const allowed = ["image/png", "image/jpeg", "image/webp", PDF];
  return contents
    .flatMap(({ parts }) => parts)
    .flatMap((part) => part.functionResponse?.parts ?? [part])
    .flatMap(({ inlineData: file }) => (file ? readFile(file.mimeType, file.data, allowed) : []));
}

function check(body) {
  const declarations = declarationsOf(body);
  refuseBadNames(
    declarations.map(({ name }) => name),
    /^[A-Za-z_][\w.:-]{0,63}$/,
  );
  for (const { parameters, parametersJsonSchema } of declarations) {
    refuseIf(
      parameters && parametersJsonSchema,
      "parameters and parametersJsonSchema are exclusive",
    );
    if (parameters) checkSubset(parameters);
  }

  const { contents } = body;
  refuseIf(JSON.stringify(body).length > 20e6, "Request payload size exceeds the limit");
  readFiles(contents);
  const turnStart = contents.findLastIndex((c) => c.role === "user" && partsOf(c, "text").length);
  for (const [index, content] of contents.entries()) {
    refuseIf(content.parts.length === 0, "contents.parts must not be empty");
    const calls = partsOf(content, "functionCall");
    refuseIf(
      partsOf(content, "functionResponse").length &&
        !partsOf(contents[index - 1], "functionCall").length,
      "A function response turn must come immediately after a function call turn",
    );
    if (calls.length === 0) continue;
    refuseIf(
      contents[index - 1]?.role !== "user",
      "A function call turn must come after a user turn",
    );
    refuseIf(
      partsOf(contents[index + 1], "functionResponse").length !== calls.length,
      "The number of function response parts must equal the number of function call parts",
    );
    refuseIf(
      index > turnStart && !calls[0].thoughtSignature,
      "Function call is missing a thought_signature",
    );
    for (const { thoughtSignature } of calls) {
      refuseIf(
        ![undefined, NO_SIGNATURE, CALL_SIGNATURE].includes(thoughtSignature),
        "Corrupted thought signature",
      );
    }
  }
}

/** Gemini sends calls whole and without ids, and signs only the first of a step. */
function stream({ reasoning, text, calls = [], finish }) {
  const chunk = (parts, finishReason?) => ({
    candidates: [{ content: { role: "model", parts }, finishReason }],
  });
  const callParts = calls.map(({ name, args }, index) => ({
    functionCall: { name, args: typeof args === "object" ? args : undefined },
    thoughtSignature: index === 0 ? CALL_SIGNATURE : undefined,
  }));
  const signsText = reasoning !== undefined && calls.length === 0;
  return [
    ...fragments(reasoning).map((text) => chunk([{ text, thought: true }])),
    ...fragments(text).map((text) => chunk([{ text }])),
    ...callParts.map((part) => chunk([part])),
    {
      ...chunk(
        [{ text: "", thoughtSignature: signsText ? sign(text) : undefined }],
        { length: "MAX_TOKENS", filtered: "SAFETY", unknown: "OTHER" }[finish] ?? "STOP",
      ),
      usageMetadata: {
        promptTokenCount: 100,
        cachedContentTokenCount: 60,
        candidatesTokenCount: 7,
      },
    },
  ];
}

const STATUSES = { 400: "INVALID_ARGUMENT", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED" };

function errorBody(code, message, detail?) {
  const details =
    code === 429
      ? [{ violations: [{ quotaId: detail ?? "RequestsPerMinute" }] }]
      : [{ reason: detail }];
  return { error: { code, message, status: STATUSES[code] ?? "UNAVAILABLE", details } };
}

export const gemini = {
  path: /^\/v1beta\/models\/[\w.-]+:streamGenerateContent\?alt=sse$/,
  keyOf: (headers) => headers["x-goog-api-key"],
  wrongKey: () => new Refusal("API key not valid", 400, "API_KEY_INVALID"),
  overflow: () =>
    new Refusal("The input token count (1196265) exceeds the maximum number of tokens allowed"),
  quota: () =>
    new Refusal("You exceeded your current quota", 429, "GenerateRequestsPerDayPerProjectPerModel"),
  errorBody,
  check,
  stream,
  closingEvents: 1,
  unknownModel: () => new Refusal("The model is not found for API version v1beta", 404),
  streamError: (message) => errorBody(503, message),
  view: (body) => ({
    tools: declarationsOf(body).map((tool) => ({ parameters: tool.parametersJsonSchema, ...tool })),
    results: body.contents
      .flatMap((content) => partsOf(content, "functionResponse"))
      .map(({ functionResponse }) => functionResponse.response.content),
    files: readFiles(body.contents),
  }),
};
