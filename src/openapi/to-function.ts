import { isObject, type JsonObject } from "../base/json.js";
import { shorten } from "../base/text.js";
import { toError } from "../base/to-error.js";
import type { AgentFunction, HandlerContext, ReturnDef } from "../functions/agent-function.js";
import { notDone } from "../functions/call-errors.js";
import { DECLARATION_LIMITS } from "../protocol/limits.js";
import { withWholeCheck } from "../schema/convert-schema.js";
import { copyForModel } from "../schema/copy-for-model.js";
import { findAllProblems } from "../schema/find-all-problems.js";
import { SchemaReader } from "../schema/schema-reader.js";
import { adaptSchema } from "./adapt-schema.js";
import { csrfHeaders, type IsWithheld } from "./credentials.js";
import { type Content, dereference, isJsonType, textOf } from "./document.js";
import { findServer } from "./find-server.js";
import { INTEGER_MARK, mapLargeIntegers } from "./large-integers.js";
import type { Operation } from "./list-operations.js";
import type { LoadedDocument } from "./load-document.js";
import { readInputs } from "./operation-inputs.js";
import { headersOf, type OpenApiOperation, type OpenApiOptions, pageUrl } from "./options.js";
import { type ApiRequest, sendRequest } from "./send-request.js";
import { writeParameters } from "./write-request.js";

/** What the operations of one document share. */
export interface Api extends LoadedDocument {
  options: OpenApiOptions;
  isWithheld: IsWithheld;
  /** Reads the schemas of responses, which are mostly the same few. */
  responseReader: SchemaReader;
}

/** The sizes that a function's texts may have, in characters. */
export interface Room {
  description: number;
  parameters: number;
  returns: number;
}

/** Throws if the operation can't be offered. */
export function toFunction(operation: Operation, api: Api, room: Room): AgentFunction {
  const { method, path, place } = operation;
  const { document, options, isWithheld } = api;
  if (method === "TRACE") throw new Error("A browser can't send TRACE.");
  const readOnly = method === "GET" || method === "HEAD";

  const inputs = readInputs(operation, document, isWithheld);
  const use = { leaveOut: "readOnly", hasUploads: inputs.body?.hasUploads } as const;
  const reader = new SchemaReader(document, {
    // The root is ours. Its properties are arguments, which stay even if their schemas are `readOnly`.
    adapt: (raw) => (raw === inputs.schema ? raw : adaptSchema(raw, document, use)),
  });
  const schema = reader.read(inputs.schema, place);
  const success = successOf(operation, api);
  const server = findServer(operation, api, options);

  const parameters = withWholeCheck(copyForModel(schema, reader, room.parameters), (args) => {
    const problems = findAllProblems(
      mapLargeIntegers(args, schema, reader, Number),
      schema,
      reader,
    );
    if (problems.length > 0) return problems;
    return writeParameters(path, inputs, args as JsonObject, isWithheld).problems;
  });

  async function prepare(given: JsonObject, context: HandlerContext): Promise<ApiRequest> {
    if (!server) throw new Error("The API's address isn't known. Give fromOpenApi a baseUrl.");
    const mark = (digits: string): string => INTEGER_MARK + digits;
    const args = mapLargeIntegers(given, schema, reader, mark) as JsonObject;
    const written = writeParameters(path, inputs, args, isWithheld);
    if (written.problems.length > 0) throw new Error(written.problems.join("; "));
    const url = new URL(server.origin + server.pathname.replace(/\/$/, "") + written.target);
    if (server.search) url.search = [server.search, url.search.slice(1)].filter(Boolean).join("&");

    const sent =
      args.body === undefined
        ? undefined
        : await inputs.body?.write(args.body, context.getAttachment);
    const headers = new Headers([...written.headers, ["accept", acceptOf(success.content)]]);
    const isWriteToOwnOrigin = !readOnly && url.origin === pageUrl()?.origin;
    for (const [name, value] of isWriteToOwnOrigin ? csrfHeaders() : []) headers.set(name, value);
    for (const [name, value] of await headersOf(options)) headers.set(name, value);
    // Only the body's format knows its type, whatever an app sends with its other requests.
    headers.delete("content-type");
    if (sent?.contentType) headers.set("content-type", sent.contentType);
    return { url, method, headers, body: sent?.body, signal: context.signal, readOnly };
  }

  return {
    name: operation.name,
    description: describeOperation(operation, room.description),
    parameters,
    returns: describeResult(success, operation, api, room),
    readOnly,
    requiresApproval: asksForApproval(operation, options) ?? !readOnly,
    async handler(args, _onProgress, context) {
      const request = await prepare(args, context).catch((error) => {
        throw readOnly ? error : notDone(`Nothing was sent. ${toError(error).message}`);
      });
      return sendRequest(request, options);
    },
  };
}

export function summaryOf({ method, path, operationId, tags }: Operation): OpenApiOperation {
  return { method, path, operationId, tags: [...tags] };
}

function asksForApproval(operation: Operation, options: OpenApiOptions): boolean | undefined {
  const { requiresApproval } = options;
  return typeof requiresApproval === "function"
    ? requiresApproval(summaryOf(operation))
    : requiresApproval;
}

/** Ends with the method and path, which are all that some documents have. */
function describeOperation({ method, path, details }: Operation, characters: number): string {
  const summary = textOf(details.summary);
  const description = textOf(details.description);
  const sentences = [
    details.deprecated ? "Deprecated." : "",
    description.startsWith(summary) ? "" : summary.replace(/(?<![.!?。])$/, "."),
    description,
  ];
  const route = `${method} ${path}`;
  const room = Math.max(0, Math.min(characters, DECLARATION_LIMITS.description - route.length - 3));
  const prose = shorten(sentences.filter(Boolean).join(" "), room);
  return prose ? `${prose} (${route})` : route;
}

interface Success {
  description: string;
  content: Content;
}

/** The first 2xx response that has a body. It only informs the model, so a broken one counts as none. */
function successOf({ details, place }: Operation, { document }: Api): Success {
  const responses = Object.entries(details.responses ?? {});
  const successes = responses.filter(([status]) => status.startsWith("2"));
  const candidates =
    successes.length > 0 ? successes : responses.filter(([key]) => key === "default");
  try {
    const all = candidates.map(([, response]) => dereference(document, response, place));
    const best = all.find((response) => Object.keys(response.content ?? {}).length > 0) ?? all[0];
    return { description: textOf(best?.description), content: best?.content ?? {} };
  } catch {
    return { description: "", content: {} };
  }
}

function acceptOf(content: Content): string {
  const types = Object.keys(content).filter((type) => /^[\x20-\x7e]+$/.test(type));
  const json = types.filter(isJsonType);
  if (json.length > 0)
    return json.includes("application/json") ? "application/json" : json.join(", ");
  return types.length > 0 ? types.join(", ") : "application/json, */*;q=0.8";
}

function describeResult(
  { description, content }: Success,
  { method, place }: Operation,
  { responseReader }: Api,
  room: Room,
): ReturnDef | undefined {
  const [, media] =
    Object.entries(content).find(([type]) => isJsonType(type) || type === "*/*") ?? [];
  const returns: ReturnDef = { description: shorten(description, room.description) || undefined };
  if (isObject(media?.schema) && method !== "HEAD" && room.returns > 0) {
    try {
      const schema = responseReader.read(media.schema, place);
      returns.schema = copyForModel(schema, responseReader, room.returns);
    } catch {
      // The call works without it.
    }
  }
  return returns.description || returns.schema ? returns : undefined;
}
