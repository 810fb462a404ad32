/** What `include` and `requiresApproval` are told of an operation. */
export interface OpenApiOperation {
  /** In capitals, such as `GET`. */
  method: string;
  /** As the document has it, such as `/orders/{id}`. */
  path: string;
  operationId: string | undefined;
  tags: string[];
}

export interface OpenApiOptions {
  /** Where the API is, in place of the document's `servers`. It may be relative to the page. */
  baseUrl?: string | URL;
  /** Sent with every call. A function is asked each time. No argument can replace them. */
  headers?: HeadersInit | (() => HeadersInit | Promise<HeadersInit>);
  /** As in `fetch`. An API on another origin needs `"include"` to get the user's cookies. */
  credentials?: RequestCredentials;
  fetch?(url: string, init: RequestInit): Promise<Response>;
  /** Chooses the operations to offer. By default, all. */
  include?(operation: OpenApiOperation): boolean;
  /** By default, all but `GET` and `HEAD` do. Returning nothing keeps that default. */
  requiresApproval?: boolean | ((operation: OpenApiOperation) => boolean | undefined);
  /** Told of operations that can't be offered. By default it is `console.warn`. */
  onWarning?(message: string): void;
}

export async function headersOf({ headers }: OpenApiOptions): Promise<Headers> {
  return new Headers(typeof headers === "function" ? await headers() : headers);
}

/** Undefined in Node. */
export function pageUrl(): URL | undefined {
  return typeof location === "undefined" ? undefined : new URL(location.href);
}

/** Undefined if the address is malformed, or is relative and has nothing to be relative to. */
export function toUrl(address: string | URL, base: URL | undefined): URL | undefined {
  return URL.canParse(address, base) ? new URL(address, base) : undefined;
}
