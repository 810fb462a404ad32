import { afterAll, afterEach, beforeAll, describe } from "vitest";
import { ENGINES, launchEngine } from "./index.js";

/** Declares the same tests for each engine. They share a browser, whose tabs close after each. */
export function describeEngines(declare) {
  describe.each(ENGINES)("in %s", (name) => {
    let browser = null;
    beforeAll(async () => {
      browser = await launchEngine(name);
    });
    afterEach(() => browser.closeTabs());
    afterAll(() => browser?.close());
    declare({ name, open: (url: string) => browser.open(url) });
  });
}
