import { isObject } from "../base/json.js";
import { toError } from "../base/to-error.js";
import type { ApiDocument } from "./document.js";
import { headersOf, type OpenApiOptions, pageUrl, toUrl } from "./options.js";

export interface LoadedDocument {
  document: ApiDocument;
  /** Where it came from, which its relative servers are relative to. */
  url?: URL;
}

/** The cause of a failed download that may work when it is tried again. */
export class TransientFailure extends Error {}

/** Gives an OpenAPI 3 document, from an object, its JSON or YAML text, or its address. */
export async function loadDocument(
  source: string | URL | object,
  options: OpenApiOptions,
): Promise<LoadedDocument> {
  const isAddress =
    source instanceof URL || (typeof source === "string" && !isDocumentText(source));
  try {
    const { given, url } = isAddress ? await download(source, options) : { given: source };
    const parsed = typeof given === "string" ? await parse(given) : given;
    return { document: await inVersion3(parsed, url ?? pageUrl()), url };
  } catch (cause) {
    const name = isAddress ? ` ${source}` : "";
    throw new Error(`Can't read the OpenAPI document${name}: ${toError(cause).message}`, { cause });
  }
}

/** Unlike an address, a document is empty, begins as JSON does, or has several lines. */
function isDocumentText(source: string): boolean {
  const text = source.trim();
  return text === "" || text.startsWith("{") || /[\r\n]/.test(text);
}

async function download(
  address: string | URL,
  options: OpenApiOptions,
): Promise<{ given: string; url?: URL }> {
  const page = pageUrl();
  const baseUrl = options.baseUrl === undefined ? undefined : toUrl(options.baseUrl, page);
  const url = toUrl(address, page ?? baseUrl);
  if (!url || url.protocol === "file:")
    throw new Error("give its whole HTTP address, or read the file and pass its text.");

  // The headers are for the API. A document that is kept elsewhere must not get them, even by a redirect.
  const hasHeaders = options.headers !== undefined && url.origin === (baseUrl ?? page)?.origin;
  const { fetch: send = fetch, credentials } = options;
  const response = await send(url.href, {
    credentials,
    ...(hasHeaders && { headers: await headersOf(options), redirect: "error" }),
  }).catch(lost);
  if (!response.ok) {
    const { status } = response;
    const problem = `the server answered with status ${status}.`;
    const mayPass = status >= 500 || status === 408 || status === 429;
    throw mayPass ? new TransientFailure(problem) : new Error(problem);
  }
  const bytes = await response.arrayBuffer().catch(lost);
  const given = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  return { given, url: response.url ? new URL(response.url) : url };
}

function lost(cause: unknown): never {
  throw new TransientFailure(toError(cause).message, { cause });
}

async function parse(source: string): Promise<unknown> {
  // A byte order mark counts as white space.
  const text = source.trim();
  if (text === "") throw new Error("it is empty.");
  if (text.startsWith("<")) throw new Error("it is a web page. Give the JSON or YAML behind it.");
  if (text.startsWith("{")) return JSON.parse(text);
  return (await import("./parse-yaml.js")).parseYaml(source);
}

async function inVersion3(document: unknown, url: URL | undefined): Promise<ApiDocument> {
  if (isObject(document)) {
    // YAML reads an unquoted 2.0 or 3.0 as a number.
    if (/^3(\.|$)/.test(String(document.openapi))) return document;
    if (/^2(\.0)?$/.test(String(document.swagger))) {
      return (await import("./upgrade-swagger.js")).upgradeSwagger(document, url);
    }
  }
  throw new Error('it has neither "openapi: 3.x" nor "swagger: 2.0" at its top.');
}
