import { startsOffLimits } from "../read/off-limits.js";

/** The page's documents and open shadow roots. Observers and some events don't cross between them. */
export function findScopes(
  scope: Document | ShadowRoot = document,
  found: (Document | ShadowRoot)[] = [],
): (Document | ShadowRoot)[] {
  found.push(scope);
  for (const element of scope.querySelectorAll("*")) {
    const inner = element.shadowRoot ?? (element as HTMLIFrameElement).contentDocument;
    if (inner && !startsOffLimits(element)) findScopes(inner, found);
  }
  return found;
}

export function windowsOf(scopes: (Document | ShadowRoot)[]): (Window & typeof globalThis)[] {
  return scopes.flatMap((scope) => (scope as Document).defaultView ?? []);
}
