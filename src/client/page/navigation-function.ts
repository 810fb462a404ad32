import type { AgentFunction } from "../../functions/agent-function.js";
import { NAVIGATION_FUNCTION } from "../../protocol/limits.js";

export interface Route {
  name: string;
  /** May hold `:params`. Those in the path are required, and those in the query optional. */
  path: string;
  description?: string;
}

export type Navigate = (path: string) => unknown;

/** The function that the model calls, and the app's own function behind it. */
export interface NavigationFunction extends AgentFunction<Values> {
  navigate: Navigate;
}

type Values = Record<string, string | number | undefined>;

const PARAMETER = /:([A-Za-z_]\w*)/g;

/** `page` picks the route, so a route's own `:page` goes by another name. */
function argumentFor(parameter: string): string {
  return parameter === "page" ? "pageParam" : parameter;
}

function argumentsOf(path: string): string[] {
  return Array.from(path.matchAll(PARAMETER), ([, name = ""]) => argumentFor(name));
}

export function navigationFunction(
  navigate: Navigate,
  routes: readonly Route[],
): NavigationFunction {
  const lines = routes.map(({ name, path, description = "" }) => {
    const takes = argumentsOf(path).join(", ");
    return `- ${name}${takes && ` (${takes})`}: ${description}`;
  });
  const names = routes.flatMap(({ path }) => argumentsOf(path));
  return {
    name: NAVIGATION_FUNCTION,
    navigate,
    description: `Opens a page of this app, which may have other functions. The pages, with their parameters:\n${lines.join("\n")}`,
    parameters: {
      type: "object",
      properties: {
        page: { type: "string", enum: routes.map(({ name }) => name) },
        ...Object.fromEntries(names.map((name) => [name, { type: ["string", "number"] }])),
      },
      required: ["page"],
    },
    async handler(values) {
      const path = fillRoute(routes.find(({ name }) => name === values.page) as Route, values);
      await navigate(path);
      return { navigatedTo: path };
    },
  };
}

function fillRoute(route: Route, values: Values): string {
  const given = (name: string): string => String(Object.hasOwn(values, name) ? values[name] : "");
  const fill = (template: string): string =>
    template.replace(PARAMETER, (_, name: string) => encodeURIComponent(given(argumentFor(name))));

  function fillPart(part: string): string {
    const [path = "", query = ""] = part.split(/\?(.*)/s);
    for (const segment of path.split("/")) {
      const names = argumentsOf(segment);
      // Encoding leaves dots alone, and a browser would resolve `..` to another route.
      if (names.some((name) => !given(name)) || (names[0] && /^\.\.?$/.test(fill(segment)))) {
        throw new Error(`The page "${route.name}" needs a valid ${names.join(" and ")}.`);
      }
    }
    const pairs = query.split("&").filter((pair) => pair && argumentsOf(pair).every(given));
    return fill(`${path}${pairs[0] ? "?" : ""}${pairs.join("&")}`);
  }

  // A hash route has a path and a query of its own.
  return route.path.split("#").map(fillPart).join("#");
}
