// An allowed origin as the owner writes it: `https://app.example.com`, or `https://*.example.com`.

const PATTERN = /^([a-z][a-z\d+.-]*:\/\/)\*\.(.+)$/i;

/** One or more labels of a host name, as a browser writes them. */
const SUBDOMAIN = /^[a-z\d_-]+(\.[a-z\d_-]+)*$/;

/** Takes an origin or a pattern as people type it, with a path or in capitals. */
export function normalizeOrigin(origin: string): string {
  if (origin === "*") return origin;
  const [, scheme, domain] = PATTERN.exec(origin) ?? [];
  // A label in the star's place lets the URL parser check and normalize the rest.
  const text = domain ? `${scheme}a.${domain}` : origin;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url?.host || url.host.includes("*") || (domain && url.username)) {
    throw new TypeError(
      `"${origin}" isn't an origin. Write it as https://app.example.com, or as https://*.example.com for every subdomain.`,
    );
  }
  if (!domain) return `${url.protocol}//${url.host}`;
  if (!/^a\.(localhost$|[^.]+\.[^.])/.test(url.hostname)) {
    throw new TypeError(
      `"${origin}" would admit a whole top-level domain. Name your own, as in https://*.example.com.`,
    );
  }
  return `${url.protocol}//*${url.host.slice(1)}`;
}

/** Whether `text` is `allowed`, with any subdomain for its star. `allowed` is normalized, or the host of such. */
export function matchesPattern(allowed: string, text: string): boolean {
  const [before = "", after] = allowed.split("*");
  // A lone `*` trusts nobody with cookies, so its callers deal with it.
  if (!after) return after === undefined && text === allowed;
  return (
    text.startsWith(before) &&
    text.endsWith(after) &&
    SUBDOMAIN.test(text.slice(before.length, -after.length))
  );
}
