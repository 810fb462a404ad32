import { scriptedModel } from "pagehand/testing";
import { startFaultyProxy } from "../reliability/support/faulty-proxy.js";
import { serveAgent } from "../support/agent.js";
import { serveSite } from "../support/site.js";
import { until } from "../support/until.js";

/** A model step of calls, each written as `"name"` or `["name", arguments]`. */
export const calls = (...list) => ({
  calls: list.map((entry) => {
    const [name, args = {}] = [entry].flat();
    return { name, arguments: args };
  }),
});

/**
 * Opens `app.ts` in a tab, on a new origin, with the real server behind a proxy that can fail.
 *
 * @param steps The model's replies in each turn, by step, or a function from the user's message
 * to them. Past their end it says "Done."
 * @param settings With `element`, the page has an `<rtc-agent>` in place of a bare client.
 */
export async function startScene(browser, steps, { element = false } = {}) {
  const model = scriptedModel((request) => {
    const replies = typeof steps === "function" ? steps(request.userText) : steps;
    const reply = replies[request.step] ?? "Done.";
    return typeof reply === "function" ? reply(request) : reply;
  });
  const agent = await serveAgent({ model });
  const proxy = await startFaultyProxy(agent.port);
  const page = {
    html: element ? `<rtc-agent server-url="${proxy.url}"></rtc-agent>` : "",
    script: `${element ? `import "pagehand/element";` : ""}
      import { startApp } from "./e2e/engines/app.ts";
      startApp("${proxy.url}");`,
  };
  const site = await serveSite({ "/a": page, "/b": page, "/blank": "" });
  const tab = await browser.open(`${site.url}/a`);

  /** What the origin's pages have logged of one kind, oldest first. */
  async function log(kind) {
    const items = await tab.until(() => Object.entries(localStorage));
    return items
      .filter(([key]) => key.startsWith("log:"))
      .map(([, text]) => JSON.parse(text))
      .filter((entry) => entry.kind === kind)
      .sort((first, second) => first.at - second.at);
  }
  /** Each start of a handler, as `work on /a`. */
  const runs = async () => (await log("run")).map(({ name, page }) => `${name} on ${page}`);

  return {
    tab,
    model,
    proxy,
    log,
    runs,
    url: site.url,
    send: (text = "Go") => tab.run((it) => void client.sendMessage(it).catch(() => {}), text),
    untilRun: (run: string) => until(async () => (await runs()).includes(run)),
    /** Resolves with the last answer that a tab shows, once that has ended. */
    answer: (shownIn = tab) =>
      shownIn.until(() => {
        const { status, messages } = client.getSnapshot();
        const last = messages.at(-1);
        return status === "idle" && ["DONE", "CANCELED", "ERROR"].includes(last?.status) && last;
      }),
    /** Every result that the model was given in its last request. */
    results: () =>
      model.requests
        .at(-1)
        .messages.flatMap(({ results = [] }) => results.map(({ content }) => JSON.parse(content))),
    close: () => Promise.all([site.close(), proxy.close(), agent.close()]),
  };
}
