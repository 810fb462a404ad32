export interface Route {
  name: string;
  /** May hold `:params`. Those in the path are required, and those in the query optional. */
  path: string;
  description?: string;
}

export type Navigate = (path: string) => unknown;

/** The arguments of `navigateToPage`. */
export type RouteValues = Record<string, string | number | undefined>;

/**
 * Called before a navigation. The function that it gives resolves once the new view has rendered,
 * or with `false` if that takes too long.
 */
export type WatchArrival = () => () => Promise<boolean>;

export const PARAMETER = /:([A-Za-z_]\w*)/g;

/** `page` picks the route, so a route's own `:page` goes by another name. */
export function argumentFor(parameter: string): string {
  return parameter === "page" ? "pageParam" : parameter;
}

export function argumentsOf(path: string): string[] {
  return Array.from(path.matchAll(PARAMETER), ([, name = ""]) => argumentFor(name));
}
