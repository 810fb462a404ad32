import { scriptedModel } from "pagehand/testing";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { serveAgent, silentLogger } from "../support/agent.js";
import { launchBrowser } from "../support/browser.js";
import { serveSite } from "../support/site.js";

/** A message for `playMessage`: each argument is one step, a list of `[name, arguments]` calls. */
export function plan(...steps) {
  return JSON.stringify(steps);
}

/**
 * Makes the calls that the user's message lists, and then answers with the last results. A step
 * that is just a name starts a call of that function, and never finishes it.
 */
export function playMessage({ userText, step, results, onCall }) {
  const calls = JSON.parse(userText)[step];
  if (typeof calls === "string")
    return new Promise(() => onCall(0, { name: calls, arguments: '{"wa' }));
  if (!calls) return `Finished: ${results.map(({ status }) => status).join()}`;
  return { calls: calls.map(([name, args]) => ({ name, arguments: args })) };
}

/** A page in a context of its own. The test fails if it logs an error or a warning. */
export async function openPage(browser, url, { before = undefined, ...options } = {}) {
  const context = await browser.newContext(options);
  const page = await context.newPage();
  page.setDefaultTimeout(20_000);
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => {
    const isProblem = ["error", "warning"].includes(message.type());
    if (isProblem && !message.text().includes("Lit is in dev mode")) problems.push(message.text());
  });
  onTestFinished(async () => {
    await context.close();
    expect(problems).toEqual([]);
  });
  await before?.(page);
  await page.goto(url);
  return { page, problems };
}

/** A browser, an agent and a site for one file. `pages` gets the agent's address. */
export function stage(pages, serverOptions = {}) {
  const model = scriptedModel(playMessage);
  let browser: Browser;
  let agent: Awaited<ReturnType<typeof serveAgent>>;
  let site: Awaited<ReturnType<typeof serveSite>>;
  beforeAll(async () => {
    [browser, agent] = await Promise.all([
      launchBrowser(),
      serveAgent({ model, logger: silentLogger, ...serverOptions }),
    ]);
    site = await serveSite(await pages(agent.url));
  });
  afterAll(() => Promise.all([browser.close(), site.close(), agent.close()]));
  return {
    model,
    async open(path, options = {}) {
      const opened = await openPage(browser, site.url + path, options);
      const { page } = opened;
      await page.waitForFunction(() => window.client);
      return {
        ...opened,
        /** Plays a turn to its end, and gives the model's last request. */
        async play(...steps) {
          await page.evaluate((text) => window.client.sendMessage(text), plan(...steps));
          return model.requests.at(-1);
        },
        names: () =>
          page.evaluate(() => window.client.getRegisteredFunctions().map(({ name }) => name)),
      };
    },
  };
}
