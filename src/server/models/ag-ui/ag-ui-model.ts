// Someone else's agent in a model's place. Unlike a model, it runs tools of its own, so a request
// is a "run" that must never be made twice. `AgentRun` is how the loop keeps track of that.
import { isObject } from "../../../base/json.js";
import type { Model } from "../model.js";
import { createRemoteModel } from "../remote-model.js";
import { runAgent } from "./run-agent.js";

export interface AgUiSettings {
  /** The agent's AG-UI endpoint, which takes a POST and answers with server-sent events. */
  agUi: string;
  /** Sent with every run, such as `{ authorization: "Bearer …" }`. */
  headers?: Record<string, string>;
}

/** Throws for bad settings. The messages repeat neither the URL nor a header, which may be secret. */
export function createAgUiModel(settings: AgUiSettings, contextWindow: number | undefined): Model {
  const { agUi, headers = {}, ...unknown } = settings;
  const [misspelt] = Object.keys(unknown);
  if (misspelt) {
    throw new TypeError(
      `There is no option "model.${misspelt}" for an AG-UI agent. The options are agUi and headers.`,
    );
  }
  const endpoint = { url: parseUrl(agUi), headers: parseHeaders(headers) };
  return createRemoteModel(
    { id: `ag-ui:${endpoint.url.host}`, contextWindow },
    async () => (request) => runAgent(endpoint, request),
  );
}

function parseUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw new TypeError("The agent's URL must start with http:// or https://.");
  }
  if (url.username || url.password) {
    throw new TypeError("The agent's URL can't hold a user name or password. Use model.headers.");
  }
  return url;
}

function parseHeaders(given: Record<string, string>): Headers {
  // A `Headers` or a `Map` has no entries of its own, and would quietly send nothing.
  if (!isObject(given) || Symbol.iterator in given)
    throw new TypeError("model.headers must be a plain object of strings.");
  const headers = new Headers();
  for (const [name, value] of Object.entries(given)) {
    if (typeof value !== "string")
      throw new TypeError(`The header "${name}" in model.headers must be a string.`);
    try {
      headers.set(name, value);
    } catch {
      throw new TypeError("A header in model.headers has a character that HTTP doesn't allow.");
    }
  }
  headers.set("content-type", "application/json");
  headers.set("accept", "text/event-stream");
  return headers;
}
