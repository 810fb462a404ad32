import { buffer } from "node:stream/consumers";
import { fromOpenApi } from "pagehand/openapi";
import { call, createTestAgent, scriptedModel } from "pagehand/testing";
import { onTestFinished } from "vitest";
import { listen } from "../support/listen.js";

export const object = (properties, more = {}) => ({ type: "object", properties, ...more });
export const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
export const bodyOf = (type, schema, more = {}) => ({
  required: true,
  content: { [type]: { schema, ...more } },
});

export function documentOf(paths, more = {}) {
  return { openapi: "3.1.0", info: { title: "Shop", version: "1" }, paths, ...more };
}

/** A real HTTP server that keeps its requests. By default it answers `{ "ok": true }`. */
export async function serveApi(answer = answerWith(200, { ok: true })) {
  const requests = [];
  const server = await listen(async (request, response) => {
    const { method, url, headers } = request;
    const bytes = await buffer(request);
    requests.push({ method, url, headers, bytes, text: bytes.toString() });
    answer(request, response);
  });
  onTestFinished(() => server.close());
  return { url: server.url, requests };
}

export function answerWith(status, body, headers = { "content-type": "application/json" }) {
  const isRaw = body === undefined || typeof body === "string" || body instanceof Buffer;
  return (_request, response) =>
    response.writeHead(status, headers).end(isRaw ? body : JSON.stringify(body));
}

/** The document's functions on a real client and server. `run` has the model make one call. */
export async function startApi(document, { answer, ...options } = {}) {
  const api = await serveApi(answer);
  const warnings = [];
  const registry = await fromOpenApi(document, {
    baseUrl: api.url,
    requiresApproval: false,
    onWarning: (message) => warnings.push(message),
    ...options,
  });

  let next = () => "Nothing to do.";
  const model = scriptedModel(({ step }) => (step === 0 ? next() : "Done."));
  const { client, close } = createTestAgent({ model, client: { registry } });
  onTestFinished(close);

  /** `args` may be a function of the attachments' ids. Resolves with the call as the chat shows it. */
  async function run(name, args = {}, attachments = []) {
    const partsOf = (role) =>
      client.getSnapshot().messages.findLast((message) => message.role === role).parts;
    const ids = () => partsOf("user").flatMap((part) => (part.type === "file" ? part.id : []));
    next = () => call(name, typeof args === "function" ? args(...ids()) : args);
    await client.sendMessage("Go", { attachments });
    return partsOf("assistant").find(({ type }) => type === "call").call;
  }

  const declarationOf = (name) => registry.find(name).declaration;
  const names = () => registry.listFunctions().map(({ name }) => name);
  return { ...api, registry, client, model, warnings, run, declarationOf, names };
}
