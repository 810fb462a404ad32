import { type ApiDocument, dereference, type Parameter } from "./document.js";
import type { OpenApiOptions } from "./options.js";

/** Headers that say who is calling, in the names that APIs give them. */
const CREDENTIAL_HEADER =
  /authori[sz]ation|authentication|cookie|[cx]srf|api[-_]?(key|token)|secret|password|(^|[-_])(auth|jwt|bearer)($|[-_])|(access|session|private|security|refresh|verification)[-_]?(token|key)|^(x[-_])?(token|session([-_]?id)?)$/;

/** Headers that we or the browser set, and those that reroute a request or change its method. */
const RESERVED_HEADER =
  /^(accept|accept-(charset|encoding)|connection|content-(length|type)|expect|forwarded|host|keep-alive|origin|referer|te|trailer|transfer-encoding|upgrade|via|x-real-ip|x-(original|rewrite)-url|x-(http-)?method(-override)?|(x-forwarded|proxy|sec|access-control)-.*)$/;

/** Rails, Laravel and others take `_method` for the request's method. */
const RESERVED_QUERY = ["_method", "access_token"];

export type IsWithheld = (parameter: Pick<Parameter, "in" | "name">) => boolean;

/** Tells the parameters that the model may not set: cookies, credentials and the owner's headers. */
export function withheldParameters(document: ApiDocument, { headers }: OpenApiOptions): IsWithheld {
  const withheld = new Set(RESERVED_QUERY.map((name) => `query ${name}`));
  for (const given of Object.values(document.components?.securitySchemes ?? {})) {
    const scheme = dereference(document, given, "#/components/securitySchemes");
    if (scheme?.type === "apiKey") withheld.add(`${scheme.in} ${scheme.name}`.toLowerCase());
  }
  if (typeof headers !== "function") {
    for (const name of new Headers(headers).keys()) withheld.add(`header ${name}`);
  }
  return (parameter) => {
    const name = parameter.name.toLowerCase();
    if (parameter.in === "cookie" || withheld.has(`${parameter.in} ${name}`)) return true;
    return (
      parameter.in === "header" && (CREDENTIAL_HEADER.test(name) || RESERVED_HEADER.test(name))
    );
  };
}

/** The page's CSRF token, from where the common frameworks put it, under the header that each reads. */
export function csrfHeaders(): [name: string, value: string][] {
  if (typeof document === "undefined") return [];
  const meta = (name: string): string | undefined =>
    document.querySelector<HTMLMetaElement>(`meta[name="${name}"]`)?.content;
  const cookie = (name: string): string | undefined => {
    const found = document.cookie.split("; ").find((one) => one.startsWith(`${name}=`));
    return found && decodeURIComponent(found.slice(name.length + 1));
  };
  const tokens: [string, string | undefined][] = [
    ["X-CSRF-Token", meta("csrf-token")], // Rails, Laravel and Phoenix
    [meta("_csrf_header") ?? "X-CSRF-Token", meta("_csrf")], // Spring
    ["X-XSRF-Token", cookie("XSRF-TOKEN")], // Whatever serves Angular or Axios
    ["X-CSRFToken", cookie("csrftoken")], // Django
  ];
  return tokens.filter((token): token is [string, string] => Boolean(token[1]));
}
