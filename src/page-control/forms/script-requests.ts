import { isRefusal } from "../../functions/call-errors.js";
import type { PageRequest, RequestEnd } from "../watch-requests.js";

export type EndedRequest = PageRequest & RequestEnd;

/** A request that gets no answer from another origin is most often a tracker that was blocked. */
export function hasFailed({ method, url, status }: EndedRequest): boolean {
  return status >= 400 || (status === 0 && method !== "GET" && isSameOrigin(url));
}

export function describeFailure({ method, status }: EndedRequest): string {
  const failure = status === 0 ? "got no answer" : `failed with HTTP ${status}`;
  return `A ${method} request that the page made meanwhile ${failure}.`;
}

/** Of the requests that ended after a submit, whether those that may have carried the form failed. */
export function judgeRequests(requests: EndedRequest[]): "refused" | "failed" | undefined {
  // The last try at an address counts, since a page may renew its token and send the form again.
  const writes = requests.filter(({ method }) => method !== "GET");
  const lastTries = [...new Map(writes.map((write) => [write.url, write])).values()];
  // Beside a request to the page's own server, one to another origin is taken for a tracker's.
  const own = lastTries.filter(({ url }) => isSameOrigin(url));
  if (!(own.length > 0 ? own : lastTries).some(hasFailed)) return undefined;

  // After a redirect, the status may be that of the page which follows a write that was done.
  const wereAllRefused = writes.every((write) => isRefusal(write.status) && !write.wasRedirected);
  return own.length > 0 && wereAllRefused ? "refused" : "failed";
}

function isSameOrigin(url: string): boolean {
  const base = document.baseURI;
  return URL.canParse(url, base) && new URL(url, base).origin === location.origin;
}
