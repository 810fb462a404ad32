import { toError } from "../base/to-error.js";
import { isRefusal, notDone, outcomeUnknown } from "../functions/call-errors.js";
import { isJsonType } from "./document.js";
import { type OpenApiOptions, pageUrl, toUrl } from "./options.js";
import { describeFailure, isText, readText } from "./response-text.js";

const MOST_REDIRECTS = 10;
const REDIRECTS = [301, 302, 303, 307, 308];

export interface ApiRequest {
  url: URL;
  method: string;
  headers: Headers;
  body?: BodyInit;
  signal: AbortSignal;
  readOnly: boolean;
}

/** Resolves with the parsed response. Throws for a status that isn't 2xx, and if no answer comes. */
export async function sendRequest(request: ApiRequest, options: OpenApiOptions): Promise<unknown> {
  /** For a write, the pipeline then reports the outcome as unknown, and not as a failure. */
  function unanswered(problem: string, cause?: unknown): Error {
    if (request.readOnly) return new Error(problem, { cause });
    return outcomeUnknown(`${problem} Outcome unknown: check before retrying.`, { cause });
  }

  function lost(cause: unknown): never {
    request.signal.throwIfAborted();
    throw unanswered(`No answer came from the API (${toError(cause).message}).`, cause);
  }

  const { response, url } = await fetchWithinOrigin(request, options).catch(lost);
  if (response.type === "opaqueredirect" || REDIRECTS.includes(response.status)) {
    await response.body?.cancel();
    throw unanswered("The API redirected the request, and it isn't followed to another origin.");
  }
  const wasRedirected = response.redirected || url !== request.url;
  if (!response.ok) {
    const problem = await describeFailure(response);
    // After a redirect, the status may be that of the page which follows a write that was done.
    throw isRefusal(response.status) && !wasRedirected ? notDone(problem) : new Error(problem);
  }

  const mediaType = response.headers.get("content-type") ?? "";
  if (request.readOnly && mediaType.startsWith("text/event-stream")) {
    await response.body?.cancel();
    throw new Error("The API answered with a live stream of events, which a call can't follow.");
  }
  const content = await response.arrayBuffer().catch(lost);
  const wantsPage = request.headers.get("accept")?.includes("text/html");
  if (wasRedirected && mediaType.startsWith("text/html") && !wantsPage) {
    const { pathname } = new URL(response.url || url);
    throw unanswered(`The API redirected to the page ${pathname}. The user may have to sign in.`);
  }
  if (content.byteLength === 0) return { status: response.status };

  const disposition = response.headers.get("content-disposition") ?? "";
  const isDownload = /^attachment/i.test(disposition) && !isJsonType(mediaType);
  if (isText(mediaType) && !isDownload) return readText(content, mediaType);
  const name = fileNameIn(disposition) ?? url.pathname.split("/").findLast(Boolean) ?? "file";
  return new File([content], name, { type: mediaType });
}

/** Follows redirects only within the API's origin, since `fetch` would take the headers along to another. */
async function fetchWithinOrigin(
  request: ApiRequest,
  { fetch: send = fetch, credentials }: OpenApiOptions,
): Promise<{ response: Response; url: URL }> {
  let { url, method, body } = request;
  const { headers, signal } = request;
  // A browser hides where a redirect leads, but it can keep a request to the page's own origin.
  const isOwnOrigin = url.origin === pageUrl()?.origin;
  const policy: RequestInit = isOwnOrigin ? { mode: "same-origin" } : { redirect: "manual" };

  for (let redirects = 0; ; redirects++) {
    const response = await send(url.href, {
      method,
      headers,
      body,
      signal,
      credentials,
      ...policy,
    });
    const location = REDIRECTS.includes(response.status) && response.headers.get("location");
    const next = location ? toUrl(location, url) : undefined;
    if (next?.origin !== url.origin) return { response, url };
    await response.body?.cancel();
    if (redirects === MOST_REDIRECTS) throw new Error("too many redirects");
    url = next;
    // As the Fetch standard has it.
    const { status } = response;
    if ((status === 303 && method !== "HEAD") || (status <= 302 && method === "POST")) {
      method = "GET";
      body = undefined;
      headers.delete("content-type");
    }
  }
}

/** RFC 6266 has a plain name and, for other alphabets, a percent-encoded one. */
function fileNameIn(disposition: string): string | undefined {
  const encoded = /filename\*=utf-8'[^']*'([^;\s]+)/i.exec(disposition)?.[1];
  if (encoded) {
    // Unlike `decodeURIComponent`, this doesn't throw for a malformed name.
    const query = new URLSearchParams(`name=${encoded.replace(/[+&]/g, encodeURIComponent)}`);
    return query.get("name") ?? undefined;
  }
  const [, quoted, bare] = /filename=(?:"([^"]+)"|([^;\s]+))/i.exec(disposition) ?? [];
  return quoted ?? bare;
}
