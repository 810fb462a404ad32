import type { Hono } from "hono";
import type { ConsoleDependencies } from "./dependencies.js";
import type { Guarded } from "./guard.js";

/** The console's app, whose code is loaded by its first request. */
export function consoleOnUse(dependencies: ConsoleDependencies): Pick<Hono<Guarded>, "fetch"> {
  let app: Hono<Guarded> | undefined;
  return {
    async fetch(request, connection) {
      const { createConsole } = await import("./create-console.js");
      app ??= createConsole(dependencies);
      return app.fetch(request, connection);
    },
  };
}
