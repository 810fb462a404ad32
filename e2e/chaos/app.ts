import { AgentClient } from "pagehand";
import { expose, report, reported } from "../reliability/support/report.js";
import { answerAll } from "./asking.js";

export function startApp() {
  const client = new AgentClient({
    baseUrl: window.agentUrl,
    visitorSecret: window.scene,
    scripts: true,
  });
  expose(client);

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
  answerAll(client, report);

  // A script has no handler to report its start, so its card does.
  const scripts = new Set();
  client.subscribe(() => {
    const { messages, elsewhere } = client.getSnapshot();
    // A tab that only watches shows a slow script as running too.
    if (elsewhere) return;
    for (const { call } of messages.flatMap(({ parts }) => parts)) {
      if (call?.functionName !== "script" || call.status !== "running") continue;
      if (!scripts.has(call.invocationId)) report("start", { key: call.arguments.code });
      scripts.add(call.invocationId);
    }
  });
}
