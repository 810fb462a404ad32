// The app that the chaos run plays in. It reports all that it does to its site, by beacon.
import { AgentClient } from "pagehand";
import { expose, report, reported } from "../../reliability/support/report.js";
import { resultOf } from "../result-of.js";
import { addBuiltInFunctions } from "./built-in-functions.js";
import { addFiles } from "./files.js";
import { reportBeginnings, untilCallBegins } from "./running-calls.js";
import { addUser } from "./user.js";

export function startApp() {
  // In Chromium they are there already. See `browsers.ts`.
  Object.assign(window, JSON.parse(sessionStorage.globals ?? "{}"));
  // Every report has this in it. Here it names the turn that the tab is playing.
  Object.defineProperty(window, "scene", { get: () => sessionStorage.turn });
  addEventListener("pagehide", () => report("pagehide"));

  const client = new AgentClient({
    baseUrl: window.agentUrl,
    visitorSecret: window.visitorSecret,
    scripts: true,
  });
  expose(client);
  addFunctions(client);
  addBuiltInFunctions(client);
  addFiles(client);
  addUser(client);
  reportBeginnings(client);
  window.untilCallBegins = (skipped) => untilCallBegins(client, skipped);
}

function addFunctions(client) {
  async function work({ key, ms, reloads }) {
    if (reloads && sessionStorage.reloaded !== key) {
      sessionStorage.reloaded = key;
      await new Promise(() => location.reload());
    }
    if (ms) await new Promise((resolve) => setTimeout(resolve, ms));
    return resultOf(key);
  }

  function leave({ key, to }) {
    location.href = to;
    return resultOf(key);
  }

  async function undo({ params: { key, ms } }) {
    report("undo-start", { key });
    await new Promise((resolve) => setTimeout(resolve, ms));
    report("undo-end", { key });
  }

  const description = "Does something once";
  client.registerFunction("work", reported("work", work), { description, undo });
  client.registerFunction("leave", reported("leave", leave), { description });
  client.registerFunction("gated", reported("gated", work), {
    description,
    requiresApproval: true,
    undo,
  });
}
