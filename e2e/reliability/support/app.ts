// The page under test. A test adds to it through `window.options` and `window.setUp`.
import { AgentClient } from "pagehand";
import { expose, report, reported } from "./report.js";

export function startApp() {
  const client = new AgentClient({ baseUrl: window.agentUrl, ...window.options });
  expose(client);

  function define(name, handler, definition = {}, owner = client) {
    owner.registerFunction(name, reported(name, handler), { description: name, ...definition });
  }

  const page = location.pathname.slice(1);
  const held = () => new Promise((resolve) => Object.assign(window, { release: resolve }));
  const ways = {
    href: (to) => Object.assign(location, { href: to }),
    assign: (to) => location.assign(to),
    submit: () => document.forms[0].submit(),
    back: () => history.back(),
    reload: () => location.reload(),
  };

  define("search", () => "found");
  define("hold", held);
  define("peek", held, { readOnly: true });
  define("pay", ({ amount }) => `paid ${amount}`, { requiresApproval: true });
  define("leave", ({ how = "href", to = "/b" }) => {
    ways[how](to);
    return "left";
  });
  define(`on_${page}`, () => `ran on ${page}`);
  client.setContext("page", { data: () => `This is page ${page}` });

  Object.assign(window, { AgentClient, define, report });
  window.setUp?.();
}
