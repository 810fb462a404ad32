import type { AgentFunction } from "../../functions/agent-function.js";
import { NAVIGATION_FUNCTION } from "../../protocol/limits.js";
import { PARTS } from "../parts.js";
import {
  argumentsOf,
  type Navigate,
  type Route,
  type RouteValues,
  type WatchArrival,
} from "./route.js";

/** The function that the model calls, and the app's own function behind it. */
export interface NavigationFunction extends AgentFunction<RouteValues> {
  navigate: Navigate;
}

export function navigationFunction(
  navigate: Navigate,
  routes: readonly Route[],
  watchArrival?: WatchArrival,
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
      // A turn has fetched it before the call's claim.
      const { openRoute } = await PARTS.navigation.load();
      const route = routes.find(({ name }) => name === values.page) as Route;
      return openRoute(route, values, { navigate, watchArrival });
    },
  };
}
