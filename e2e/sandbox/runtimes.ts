import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, describe, vi } from "vitest";
import { prepareScript } from "../../src/server/tools/prepare-script.js";
import { launchBrowser } from "../support/browser.js";
import { serveSite } from "../support/site.js";
import { probe } from "./probe.js";

export const PROBE_PAGE = `import { probe } from "./e2e/sandbox/probe.ts"; globalThis.probe = probe;`;
const TIME_ZONE = "America/New_York";

function prepared(source) {
  const { code, error } = prepareScript(source);
  if (error) throw new Error(error);
  return code;
}

export function runInNode(source, options = {}) {
  return probe({ code: prepared(source), ...options });
}

/** Declares the same tests for Node and for Chromium. `run` takes a script as a model writes it. */
export function inEachRuntime(declare) {
  describe("in Node", () => {
    beforeAll(() => void vi.stubEnv("TZ", TIME_ZONE));
    afterAll(() => void vi.unstubAllEnvs());
    declare(runInNode);
  });

  describe("in Chromium", () => {
    let browser: Browser;
    let site: Awaited<ReturnType<typeof serveSite>>;
    let page: Page;
    beforeAll(async () => {
      [browser, site] = await Promise.all([launchBrowser(), serveSite({ "/": PROBE_PAGE })]);
      page = await browser.newPage({ timezoneId: TIME_ZONE });
      await page.goto(site.url);
    });
    afterAll(() => Promise.all([browser.close(), site.close()]));
    declare((source, options = {}) =>
      page.evaluate((job) => globalThis.probe(job), { code: prepared(source), ...options }),
    );
  });
}
