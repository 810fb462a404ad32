import {
  argumentFor,
  argumentsOf,
  type Navigate,
  PARAMETER,
  type Route,
  type RouteValues,
  type WatchArrival,
} from "./route.js";

/** The result of `navigateToPage`. */
export interface Arrival {
  navigatedTo: string;
  /** Set if the user ended up at another address than this, as after a redirect. */
  requested?: string;
}

/** Vue Router's `NavigationFailureType.duplicated`: the user was there already. */
const ALREADY_THERE = 16;

export async function openRoute(
  route: Route,
  values: RouteValues,
  { navigate, watchArrival }: { navigate: Navigate; watchArrival?: WatchArrival },
): Promise<Arrival> {
  const path = fillRoute(route, values);
  const before = { address: currentAddress(), entry: globalThis.history?.state };
  const arrived = watchArrival?.();

  // Vue Router resolves with an error when it stays where it is.
  const answer = await navigate(path);
  const hasStayed = answer instanceof Error;
  if (hasStayed && Reflect.get(answer, "type") !== ALREADY_THERE)
    throw new Error(`The app didn't open ${path}. The user is at ${currentAddress()}.`);

  if (arrived && !(await arrived())) {
    const message = `${path} is taking long to load, and may still come. The user is at ${currentAddress()}.`;
    throw Object.assign(new Error(message), { name: "InterruptedError" });
  }

  // The address tells nothing if a new document is on its way, or if the router doesn't use it.
  // A router that was sent back to the same address has still written its history entry.
  const address = currentAddress();
  const isAddressTelling =
    hasStayed || address !== before.address || globalThis.history?.state !== before.entry;
  const isAsRequested = address === path || address.endsWith(`#${path}`);
  return isAddressTelling && !isAsRequested
    ? { navigatedTo: address, requested: path }
    : { navigatedTo: path };
}

function currentAddress(): string {
  const { location } = globalThis;
  return location ? location.pathname + location.search + location.hash : "";
}

function fillRoute(route: Route, values: RouteValues): string {
  const given = (name: string): string => String(Object.hasOwn(values, name) ? values[name] : "");
  const fill = (template: string): string =>
    template.replace(PARAMETER, (_, name: string) => encodeURIComponent(given(argumentFor(name))));

  function fillPart(part: string): string {
    const [path = "", query = ""] = part.split(/\?(.*)/s);
    for (const segment of path.split("/")) {
      const names = argumentsOf(segment);
      if (names.length === 0) continue;
      // Encoding leaves dots alone, and a browser would resolve `..` to another route.
      const isDots = [".", ".."].includes(fill(segment));
      if (isDots || !names.every(given))
        throw new Error(`The page "${route.name}" needs a valid ${names.join(" and ")}.`);
    }
    const pairs = query.split("&").filter((pair) => pair && argumentsOf(pair).every(given));
    return fill(pairs.length > 0 ? `${path}?${pairs.join("&")}` : path);
  }

  // A hash route has a path and a query of its own.
  return route.path.split("#").map(fillPart).join("#");
}
