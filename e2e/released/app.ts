// The app whose data was recorded. The tests open that data with the same app on today's code.
import { once } from "node:events";
import { getRequestListener } from "@hono/node-server";
import { AgentError } from "pagehand";
import { createAgentServer } from "pagehand/server";
import { scriptedModel } from "pagehand/testing";
import { silentLogger } from "../support/agent.js";
import { serveSite } from "../support/site.js";

/** `window.ran` lists the handlers that this page has started. `hold` never returns. */
const PAGE = {
  html: `<rtc-agent server-url="/agent"></rtc-agent>`,
  script: `
    import "pagehand/element";
    const define = (name, answer, more) => ({
      name,
      description: name,
      handler({ key }) {
        ran.push(key);
        return answer(key);
      },
      ...more,
    });
    const agent = document.querySelector("rtc-agent");
    agent.agentConfig = {
      name: "App",
      functions: [
        define("save", (key) => "saved " + key),
        define("hold", () => new Promise(() => {})),
        define("pay", (key) => "paid " + key, { requiresApproval: true }),
      ],
      groups: [
        { name: "notes", description: "Notes", functions: [define("add", (key) => "added " + key)] },
      ],
    };
    Object.assign(window, { client: agent.client, ran: [] });`,
};

const calls = (...list) => ({
  text: "Working.",
  calls: list.map(([name, key]) => ({ name, arguments: { key } })),
});
const script = (code) => ({ name: "script", arguments: { code } });

/** The model's first step, by the user's message. Any other step says "Done." */
const FIRST_STEPS = {
  "Save it": calls(["save", "first"]),
  "Hold on": calls(["hold", "held"]),
  "Do four things": calls(
    ["lookUp", "on the server"],
    ["save", "finished"],
    ["hold", "started"],
    ["save", "not begun"],
  ),
  "Run two scripts": {
    calls: [
      script(`await rtcAgent.notes.add({ key: "finished" });
        await rtcAgent.hold({ key: "started" });
        await rtcAgent.notes.add({ key: "never" });`),
      script(`const key: string = "not begun"; return await rtcAgent.notes.add({ key });`),
    ],
  },
  "Refund me": calls(["refund", "order 7"]),
  "Pay the bill": calls(["pay", "bill 3"]),
};

/**
 * Serves the page at `/`, and the agent at `/agent`. The cookie `user` signs a user in.
 * With `hangs`, the model writes the start of its answer to "Think" and never ends it.
 */
export async function startApp(database: string, { hangs = false } = {}) {
  const model = scriptedModel(async ({ userText, step, onText, signal }) => {
    if (userText === "Fail")
      throw new AgentError({ type: "model_error", code: "model_refused", message: "Refused." });
    if (userText === "Think" && hangs) {
      onText("Let me");
      await once(signal, "abort");
    }
    return (step === 0 && FIRST_STEPS[userText]) || "Done.";
  });

  const ran: string[] = [];
  const tool = (name, more = {}) => ({
    name,
    description: name,
    handler({ key }) {
      ran.push(key);
      return `${name} ${key}`;
    },
    ...more,
  });
  const agent = createAgentServer({
    database,
    model,
    tools: [tool("lookUp"), tool("refund", { requiresApproval: true })],
    authenticate: (request) => /user=(\w+)/.exec(request.headers.get("cookie") ?? "")?.[1],
    allowAnonymous: true,
    limits: { shutdownMs: 0 },
    logger: silentLogger,
  });
  const listener = getRequestListener(agent.fetch, { overrideGlobalObjects: false });
  const site = await serveSite(
    { "/": PAGE, "/blank": "" },
    {
      fallback(request, response) {
        request.url = request.url.replace(/^\/agent/, "");
        listener(request, response);
      },
    },
  );
  return {
    agent,
    model,
    url: site.url,
    /** The server tools that have run. */
    ran,
    async close() {
      await agent.close();
      await site.close();
    },
  };
}
