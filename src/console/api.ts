import { type Query, searchOf } from "./address.js";

/** Its message is fit to show. */
export class RequestError extends Error {
  readonly kind: "signed-out" | "not-found" | "refused" | "failed";

  constructor(kind: RequestError["kind"], message: string) {
    super(message);
    this.kind = kind;
  }
}

/** The console may be under any path. Its modules are in `assets/`, beside `api/`. */
const API = new URL("../api/", import.meta.url);

export function apiUrl(segments: string[], query: Query = {}): string {
  return `${API}${segments.map(encodeURIComponent).join("/")}${searchOf(query)}`;
}

export async function fetchJson<Body>(url: string, init: RequestInit): Promise<Body> {
  return (await request(url, init)).json();
}

/** Gives the response only if it is a success. */
export async function request(url: string, init: RequestInit = {}): Promise<Response> {
  const response = await fetch(url, { ...init, redirect: "manual" }).catch(() => {
    throw new RequestError("failed", "The server can't be reached. Check your connection.");
  });
  if (response.ok) return response;

  const { status, type } = response;
  // A redirect is how a proxy in front of the console asks for a sign-in.
  if (status === 401 || status === 403 || type === "opaqueredirect")
    throw new RequestError("signed-out", "You are signed out, or may not see this console.");
  const body = await response.json().catch(() => undefined);
  const message = body?.error?.message ?? `The server answered with status ${status}.`;
  if (status === 404) throw new RequestError("not-found", message);
  throw new RequestError(status === 400 ? "refused" : "failed", message);
}
