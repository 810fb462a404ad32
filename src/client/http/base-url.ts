import { invalidRequest } from "../../protocol/errors.js";
import { inBrowser } from "../tab/page-lifecycle.js";

/** The server's address in one spelling, since it also names what the client stores. */
export function resolveBaseUrl(baseUrl: unknown): string {
  if (typeof baseUrl === "string") {
    // A relative address can't be used during server rendering, but mustn't break it.
    const isRelative = baseUrl === "" || baseUrl.startsWith("/");
    if (isRelative && !inBrowser()) return withoutTrailingSlashes(baseUrl);

    const base = globalThis.document?.baseURI;
    const url = URL.canParse(baseUrl || "/", base) ? new URL(baseUrl || "/", base) : undefined;
    if (url?.protocol.startsWith("http")) return withoutTrailingSlashes(url.origin + url.pathname);
  }
  throw invalidRequest("invalid_base_url", `baseUrl must be an http(s) address, not "${baseUrl}".`);
}

function withoutTrailingSlashes(address: string): string {
  return address.replace(/\/+$/, "");
}
