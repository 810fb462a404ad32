import { AgentClient } from "pagehand";
import { expose, report, reported } from "../reliability/support/report.js";
import { answerAll } from "./asking.js";
import { addUploads } from "./uploads-app.js";

export function startApp() {
  const client = new AgentClient({
    baseUrl: window.agentUrl,
    visitorSecret: window.scene,
    scripts: true,
  });
  expose(client);
  addUploads(client);

  async function work({ key, ms, reloads }) {
    if (reloads && sessionStorage.reloaded !== key) {
      sessionStorage.reloaded = key;
      await new Promise(() => location.reload());
    }
    if (ms) await new Promise((resolve) => setTimeout(resolve, ms));
    return key;
  }

  function leave({ key, to }) {
    location.href = to;
    return key;
  }

  async function undo({ params: { key, ms } }) {
    report("undo-start", { key });
    await new Promise((resolve) => setTimeout(resolve, 5 * ms));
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
  answerAll(client, report);

  const runningScript = () =>
    client
      .getSnapshot()
      .messages.flatMap(({ parts }) => parts)
      .find(({ call }) => call?.functionName === "script" && call.status === "running")?.call;

  // A script has no handler to report its start, so its worker does.
  window.Worker = class extends Worker {
    constructor(...args) {
      super(...args);
      report("start", { key: runningScript()?.arguments.code });
    }
  };

  // It counts as begun a moment before it has a worker. Tabs that only watch see that too.
  const begun = new Set();
  client.subscribe(() => {
    const key = runningScript()?.arguments.code;
    if (key && !begun.has(key)) report("begun", { key });
    begun.add(key);
  });
}
