import { afterAll, beforeAll } from "vitest";
import { describeEngines } from "../../support/engines/describe-engines.js";
import { serveSite } from "../../support/site.js";

const SCRIPT = `
  import { computeAccessibleName } from "dom-accessibility-api";
  import { AgentClient } from "pagehand";
  import { registerPageControl } from "pagehand/page";
  const client = new AgentClient({ baseUrl: location.origin, autoResume: false });
  let stop = registerPageControl(client);
  window.referenceName = () => computeAccessibleName(document.querySelector("#it"));
  window.limitTo = (root) => {
    stop();
    stop = registerPageControl(client, { root });
  };
  window.read = async (args) => {
    const { result, error } = await client.callFunction("readPage", args);
    return result ?? "Error: " + error;
  };
  window.show = async (html) => {
    document.body.innerHTML = html;
    // Declarative shadow roots, which only the page's own parser attaches.
    for (const template of document.querySelectorAll("template[shadowrootmode]")) {
      template.parentNode.attachShadow({ mode: "open" }).append(template.content);
    }
    const frames = [...document.querySelectorAll("iframe")];
    await Promise.all(frames.map((frame) => new Promise((resolve) => (frame.onload = resolve))));
  };`;

/** A reading without its first line and its refs' numbers. */
export const outline = (reading: string) =>
  reading.replace(/^Page .*\n/, "").replace(/\[ref=e\d+\]/g, "[ref]");

/** The ref on the first line that has `text`. */
export function refIn(reading: string, text: string): string {
  const line = reading.split("\n").find((it) => it.includes(text) && it.includes("[ref="));
  if (!line) throw new Error(`No line with a ref has "${text}" in:\n${reading}`);
  return /\[ref=(e\d+)\]/.exec(line)[1];
}

/** Declares tests for each engine. `open` gives a tab whose page has page control. */
export function describeReading(declare) {
  let site = null;
  beforeAll(async () => {
    site = await serveSite({ "/": SCRIPT, "/other": SCRIPT });
  });
  afterAll(() => site.close());

  describeEngines((engine) =>
    declare(async (path = "/") => {
      const tab = await engine.open(site.url + path);
      const read = async (args = {}) => {
        await tab.until(() => "read" in window);
        return tab.run((given) => window.read(given), args);
      };
      /** Replaces the page's body, and reads it. */
      const show = async (html: string, args = {}) => {
        await tab.until(() => "show" in window);
        await tab.run((given) => window.show(given), html);
        return read(args);
      };
      return { tab, read, show };
    }),
  );
}
