import type { Server } from "./document.js";
import type { Operation } from "./list-operations.js";
import type { LoadedDocument } from "./load-document.js";
import { type OpenApiOptions, pageUrl, toUrl } from "./options.js";

/**
 * The address that an operation's path goes after. Of several servers, it is the one on the page's or
 * the document's origin, so that a staging site doesn't call production, and else the first.
 */
export function findServer(
  { details, pathItem }: Operation,
  { document, url: documentUrl }: LoadedDocument,
  { baseUrl }: OpenApiOptions,
): URL | undefined {
  const page = pageUrl();
  if (baseUrl !== undefined) return toUrl(baseUrl, page ?? documentUrl);

  const servers = [details.servers, pathItem.servers, document.servers].find(
    (list) => list?.length,
  );
  const urls = (servers ?? [{ url: "/" }]).map((server) =>
    toUrl(withDefaults(server), documentUrl ?? page),
  );
  const on = (own: URL | undefined): URL | undefined =>
    own && urls.find((url) => url?.origin === own.origin);
  return on(page) ?? on(documentUrl) ?? urls[0];
}

function withDefaults({ url, variables = {} }: Server): string {
  return url.replace(/\{([^{}]+)\}/g, (whole, name) => String(variables[name]?.default ?? whole));
}
