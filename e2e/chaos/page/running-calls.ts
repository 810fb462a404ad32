import { report } from "../../reliability/support/report.js";
import { keyOf } from "./key-of.js";

const OWN_HANDLERS = ["work", "leave", "gated", "export"];

function runningCalls(client) {
  const parts = client.getSnapshot().messages.at(-1)?.parts ?? [];
  return parts.flatMap(({ call }) => (call?.status === "running" ? call : []));
}

/** Only the app's own handlers can report their start. Any other call has begun once it shows as running. */
export function reportBeginnings(client) {
  const begun = new Set();
  client.subscribe(() => {
    for (const call of runningCalls(client)) {
      const isNews = !OWN_HANDLERS.includes(call.functionName) && !begun.has(call.invocationId);
      if (isNews) report("begun", { key: keyOf(call) });
      begun.add(call.invocationId);
    }
  });

  // A script starts a moment later, when it gets its worker.
  window.Worker = class extends Worker {
    constructor(...args) {
      super(...args);
      const script = runningCalls(client).find(({ functionName }) => functionName === "script");
      report("start", { key: keyOf(script) });
    }
  };
}

/** Lets `skipped` calls pass. Resolves when the next one runs, the turn is over or the page goes. */
export function untilCallBegins(client, skipped) {
  const begun = new Set();
  return new Promise((resolve) => {
    function look() {
      for (const { invocationId } of runningCalls(client)) begun.add(invocationId);
      if (begun.size <= skipped && client.getSnapshot().status !== "idle") return;
      stopLooking();
      resolve();
    }
    const stopLooking = client.subscribe(look);
    addEventListener("pagehide", () => resolve());
    look();
  });
}
