import { call, scriptedModel } from "pagehand/testing";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { serveAgent } from "../support/agent.js";
import { launchBrowser } from "../support/browser.js";
import { serveSite } from "../support/site.js";

/** Makes these calls, one step each, and then answers. */
export function inSteps(...calls) {
  return ({ step }) => (step < calls.length ? call(...calls[step]) : "Finished.");
}

/** All that a request shows the model. */
export const shown = ({ system, messages, tools }) => JSON.stringify({ system, messages, tools });

/**
 * Gives a test file one browser and one site, whose pages are all made by the test. `modules` are
 * the scripts that a page can have, by name.
 */
export function setUpFormPages(modules = {}) {
  let browser: Awaited<ReturnType<typeof launchBrowser>>;
  let site: Awaited<ReturnType<typeof serveSite>>;
  let answer = (_request, _response) => {};
  const names = ["client", "element", ...Object.keys(modules)];
  const bareClient = `import { AgentClient } from "pagehand";
    import { registerForms } from "pagehand/page";
    window.client = new AgentClient({ baseUrl: document.body.dataset.server });
    window.removeForms = registerForms(client);`;

  beforeAll(async () => {
    const scripts = [
      bareClient,
      `import "pagehand/element"; window.agent = document.querySelector("rtc-agent");`,
      ...Object.values(modules),
    ];
    const pages = Object.fromEntries(scripts.map((script, index) => [`/unused-${index}`, script]));
    const fallback = (request, response) => answer(request, response);
    [browser, site] = await Promise.all([launchBrowser(), serveSite(pages, { fallback })]);
  });
  afterAll(() => Promise.all([browser.close(), site.close()]));

  /** `routes` give the body of another page, or `{ status, headers, body }`. SERVER is the agent's address. */
  return async function open(
    html,
    { replies = inSteps(), routes = {}, use = ["client"], before = undefined } = {},
  ) {
    const model = scriptedModel(replies);
    const server = await serveAgent({ model });
    const scripts = use.map(
      (name) => `<script type="module" src="/assets/page-${names.indexOf(name)}.js"></script>`,
    );
    /** The requests for those routes, as "POST /path?query body". */
    const received: string[] = [];
    answer = async (request, response) => {
      const { pathname } = new URL(request.url, site.url);
      const sent = Buffer.concat(await request.toArray());
      if (pathname !== "/") received.push(`${request.method} ${request.url} ${sent}`.trim());
      const route = pathname === "/" ? html : routes[pathname];
      const reply = typeof route === "function" ? await route() : route;
      const {
        status = 200,
        headers = {},
        body = "",
      } = typeof reply === "string" ? { body: reply } : (reply ?? { status: 404 });
      const page = `<!doctype html><html lang="en"><head><title>Title of ${pathname}</title>${scripts.join("")}</head>
        <body data-server="SERVER">${body}</body></html>`;
      response.writeHead(status, { "content-type": "text/html; charset=utf-8", ...headers });
      response.end(request.headers["hx-request"] ? body : page.replaceAll("SERVER", server.url));
    };

    const context = await browser.newContext();
    onTestFinished(async () => {
      await context.close();
      await server.close();
    });
    const page = await context.newPage();
    page.setDefaultTimeout(20_000);
    const warnings: string[] = [];
    page.on("console", (message) => message.type() === "warning" && warnings.push(message.text()));
    await before?.(page);
    await page.goto(site.url, { waitUntil: "domcontentloaded" });
    return {
      page,
      model,
      received,
      warnings,
      functions: () =>
        page.evaluate(() => (window.client ?? agent.client).getRegisteredFunctions()),
      run: (name, args = {}) =>
        page.evaluate((given) => client.callFunction(...given), [name, args]),
      /** Starts a turn, which may end in another page. */
      send: () => page.evaluate(() => void (window.client ?? agent.client).sendMessage("Go")),
    };
  };
}
