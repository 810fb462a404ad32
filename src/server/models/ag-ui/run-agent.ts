// One run over HTTP. Its job is to tell a request that never reached the agent from one that may have.

import { isObject } from "../../../base/json.js";
import { encodeBody } from "../encode-body.js";
import { type AgentRun, ModelError, type ModelReply, type ModelRequest } from "../model.js";
import { readFailure } from "../read-failure.js";
import { type EventOf, readEvents } from "./events.js";
import { joinResultValues } from "./join-result-values.js";
import { RunReader } from "./run-reader.js";
import { type RunInput, toRunInput } from "./to-run-input.js";

export interface Endpoint {
  url: URL;
  headers: Headers;
}

/** Network errors that come before any of the request is sent. */
const NOT_CONNECTED =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$|CERT|UNABLE_TO_VERIFY/;

export async function runAgent(endpoint: Endpoint, request: ModelRequest): Promise<ModelReply> {
  const { run } = request;
  if (!run) {
    throw new ModelError("would_act", "An agent isn't asked for a summary or a second answer.");
  }
  const input = toRunInput(request, run);
  await run.begin();
  const body = await post(endpoint, input, run, request.signal);

  const reader = new RunReader(input, request, run);
  let finish: EventOf<"RUN_FINISHED"> | undefined;
  for await (const event of joinResultValues(readEvents(body, request.onActivity))) {
    request.signal.throwIfAborted();
    await reader.read(event);
    finish = event.type === "RUN_FINISHED" ? event : undefined;
    if (finish && isLastEvent(finish)) break;
  }
  if (finish) return reader.finish(finish);
  throw new ModelError("unavailable", "The agent's stream ended without RUN_FINISHED.");
}

/** TanStack AI sends RUN_FINISHED after each answer of its model, and then goes on to run its tools. */
function isLastEvent({ outcome, metadata }: EventOf<"RUN_FINISHED">): boolean {
  const runsTools = isObject(metadata?.tanstack) && metadata.tanstack.finishReason === "tool_calls";
  return Boolean(outcome) || !runsTools;
}

async function post(
  { url, headers }: Endpoint,
  input: RunInput,
  run: AgentRun,
  signal: AbortSignal,
): Promise<ReadableStream<Uint8Array>> {
  const body = await encodeBody(JSON.stringify(input));
  let response: Response;
  try {
    // A redirect could take the headers and the conversation to another host.
    response = await fetch(url, { method: "POST", headers, body, signal, redirect: "manual" });
  } catch (error) {
    const labels = isObject(error) ? readFailure(error).labels : [];
    if (labels.some((label) => NOT_CONNECTED.test(label))) await run.withdraw();
    throw error;
  }

  const { status } = response;
  // A 5xx may come from a proxy that gave up on an agent at work, so only these count as refusals.
  if (status >= 300 && status < 500) {
    await run.withdraw();
    throw toRefusal(response);
  }
  if (!response.ok) throw new ModelError("unavailable", `The agent answered with HTTP ${status}.`);
  if (!response.body || /html|\/json/.test(response.headers.get("content-type") ?? "")) {
    throw new ModelError("unavailable", "The agent's URL did not answer with an event stream.");
  }
  return response.body;
}

/** The body is never read: it may quote the conversation, or the headers. */
function toRefusal({ status, headers }: Response): ModelError {
  if (status < 400) {
    return new ModelError(
      "not_configured",
      `The agent's URL redirects (HTTP ${status}). Set its final address on the server, and mind a slash at its end.`,
    );
  }
  if (status === 404 || status === 405) {
    return new ModelError(
      "not_configured",
      `The agent's URL takes no runs (HTTP ${status}). Check its path on the server.`,
    );
  }
  const message = `The agent refused the run (HTTP ${status}).`;
  if (status === 401 || status === 403) return new ModelError("unauthorized", message);
  if (status === 413) return new ModelError("context_overflow", message);
  if (status !== 429) return new ModelError("rejected", message);
  return new ModelError("rate_limited", message, {
    retryAfterMs: readFailure({ headers }).retryAfterMs,
  });
}
