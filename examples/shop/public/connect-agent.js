import { AgentClient, defineRegistry } from "pagehand/element";
import { routes } from "./functions/storefront.js";

/** Gives the page's `<rtc-agent>` these functions and a way to the other pages. */
export function connectAgent({ functions = [], suggestions, ...config }) {
  const registry = defineRegistry({
    name: "Pagehand Shop",
    persona: "You are the assistant of a homeware shop. Prices are in US dollars.",
    ...config,
  });
  const client = new AgentClient({ baseUrl: "/agent", registry });
  for (const fn of functions) client.registerFunction(fn.name, fn.handler, fn);

  // A full page load. The turn goes on in the next page, with that page's functions.
  client.registerNavigationFunction((path) => location.assign(path), routes);

  Object.assign(document.querySelector("rtc-agent"), { client, suggestions });
  return client;
}
