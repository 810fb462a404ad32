import { once } from "node:events";
import { scriptedModel } from "pagehand/testing";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { serveAgent } from "../../support/agent.js";
import { launchBrowser } from "../../support/browser.js";
import { startFaultyProxy } from "./faulty-proxy.js";
import { serveReportingSite } from "./reporting-site.js";
import { openTab, until } from "./tab.js";

/** Resolves to the loopback address, yet isn't a secure context. */
export const PLAIN_HOST = "plain.test";

const APP = `import { startApp } from "./e2e/reliability/support/app.ts"; startApp();`;

export const calls = (...list) => ({
  calls: list.map((entry) => {
    const [name, args] = [entry].flat();
    return { name, arguments: args };
  }),
});

export const script = (code) => calls(["script", { code }]);

function modelFor(steps) {
  const scripted = scriptedModel((request) => {
    const step = steps[request.step] ?? "Done.";
    return typeof step === "function" ? step(request) : step;
  });
  // The reply's text is all that was streamed, which includes the start of a `halfAnswer`.
  async function generate(request) {
    let text = "";
    const onText = (delta) => {
      text += delta;
      request.onText(delta);
    };
    const reply = await scripted.generate({ ...request, onText });
    return { ...reply, parts: reply.parts.map((p) => (p.type === "text" ? { ...p, text } : p)) };
  }
  return { ...scripted, generate };
}

/** One browser for a test file. Each scene has its own profile, and its agent on another origin. */
export function prepareStage() {
  let browser = null;
  let site = null;
  beforeAll(async () => {
    browser = await launchBrowser([`--host-resolver-rules=MAP ${PLAIN_HOST} 127.0.0.1`]);
    site = await serveReportingSite(["/a", "/b"], APP);
  });
  afterAll(async () => {
    await browser?.close();
    await site?.close();
  });

  /**
   * @param steps The model's replies in each turn, by step. Past their end it says "Done."
   * @param settings `before` runs in each page before the app, `setUp` after it, and `options`
   * gives the client's options there. A concurrent test passes its context as `test`.
   */
  return async function stage(steps, settings = {}) {
    const { before = () => {}, setUp, options = () => ({}), host = "127.0.0.1" } = settings;
    const scene = crypto.randomUUID();
    const origin = `http://${host}:${site.port}`;
    const model = modelFor(steps);
    const serverOptions = { model, allowedOrigins: [origin], ...settings.server };
    let agent = await serveAgent(serverOptions);
    const proxy = await startFaultyProxy(agent.port);
    const context = await browser.newContext(settings.context);
    await context.addInitScript(`
      Object.assign(window, ${JSON.stringify({ scene, agentUrl: proxy.url })});
      Object.assign(window, { options: (${options})(), setUp: ${setUp} });
      (${before})();`);

    const reports = (kind) =>
      site.reports().filter((report) => report.scene === scene && report.kind === kind);
    (settings.test?.onTestFinished ?? onTestFinished)(async () => {
      await context.close();
      await proxy.close();
      await agent.close();
      expect(reports("uncaught")).toEqual([]);
    });

    const open = (name, path = "/a", items = undefined) =>
      openTab(context, origin + path, name, items);
    const started = () => reports("start").map(({ name }) => name);
    return {
      context,
      model,
      proxy,
      open,
      reports,
      started,
      tab: await open("first"),
      untilStarted: (name) => until(() => started().includes(name)),
      /** Resolves with how the nth turn completed. */
      completion: (index = 0) => until(() => reports("complete")[index]),
      /** Every result that the model was given in its last request. */
      results: () =>
        model.requests
          .at(-1)
          .messages.flatMap(({ results = [] }) =>
            results.map(({ content }) => JSON.parse(content)),
          ),
      async restartServer(meanwhile = async () => {}) {
        await agent.close();
        await meanwhile();
        agent = await serveAgent(serverOptions);
        proxy.port = agent.port;
      },
    };
  };
}

/** A model step that waits for `open()`. `reached` resolves with its first request. */
export function gate(reply) {
  const [opened, reached] = [{}, {}];
  for (const side of [opened, reached])
    side.promise = new Promise((resolve) => Object.assign(side, { resolve }));
  const step = (request) => {
    reached.resolve(request);
    return Promise.race([opened.promise, once(request.signal, "abort")]).then(() => reply);
  };
  return Object.assign(step, { open: opened.resolve, reached: reached.promise });
}

/** A model step that streams `start` at once, and `end` after `open()`. */
export function halfAnswer(start, end) {
  const rest = gate(end);
  const step = (request) => {
    request.onText(start);
    return rest(request);
  };
  return Object.assign(step, { open: rest.open, reached: rest.reached });
}
