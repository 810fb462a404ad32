// A page has two addresses: a path for `read_docs`, and a URL for people, if it is published.
import { posix } from "node:path";
import { isHtml } from "./is-html.js";
import type { HelpPage } from "./read-page.js";

export const HELP_PATH = "/help/";

/** Stands for the app's own origin, which the server doesn't know. */
const OWN_ORIGIN = "http://app.invalid";

export function pathOf(page: HelpPage, anchor?: string): string {
  return HELP_PATH + encodePath(page.name) + fragment(anchor);
}

/** Undefined if neither the page nor `baseUrl` says where it is published. */
export function urlOf(
  page: HelpPage,
  baseUrl: string | undefined,
  anchor?: string,
): string | undefined {
  const stated = /^(https?:\/\/|\/(?![/\\]))/i.test(page.url ?? "") ? page.url : undefined;
  const address = stated ?? (baseUrl && baseUrl + encodePath(publishedPath(page)));
  const url = address && parse(address, baseUrl);
  if (!url) return undefined;
  const [location = ""] = url.href.split("#");
  return (url.origin === OWN_ORIGIN ? url.pathname + url.search : location) + fragment(anchor);
}

/** The same `page` for all the ways in which a model may write one page's address. */
export function readAddress(address: string): { page: string; anchor: string } | undefined {
  const url = parse(address.trim());
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  const path = decode(url.pathname).replace(/\/$/, "");
  return { page: url.origin + path + url.search, anchor: decode(url.hash.slice(1)) };
}

/** As site generators have it: `billing/refunds.md` is `billing/refunds`, and an index is its folder. */
function publishedPath({ name, slug }: HelpPage): string {
  if (slug) return posix.join("/", slug.startsWith("/") ? "" : posix.dirname(name), slug).slice(1);
  if (isHtml(name)) return name.replace(/(^|\/)index\.html?$/i, "$1");
  return name.replace(/\.\w+$/, "").replace(/(^|\/)(_?index|readme)$/i, "$1");
}

function parse(address: string, baseUrl = "/"): URL | undefined {
  const base = new URL(baseUrl, OWN_ORIGIN).href;
  return URL.canParse(address, base) ? new URL(address, base) : undefined;
}

function fragment(anchor: string | undefined): string {
  return anchor ? `#${encodePath(anchor)}` : "";
}

/** Brackets are encoded too, since one would end a link in Markdown. */
function encodePath(path: string): string {
  return path.replace(/[^\w./~-]/gu, (character) =>
    Buffer.from(character).toString("hex").toUpperCase().replace(/../g, "%$&"),
  );
}

function decode(text: string): string {
  try {
    return decodeURIComponent(text).normalize();
  } catch {
    return text;
  }
}
