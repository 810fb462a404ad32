import { afterAll, beforeAll, test } from "vitest";
import { expectCase, inputOf, serveLab } from "../page-control/act-lab.js";
import { ENGINE_CASES } from "../page-control/action-cases.js";
import { describeEngines } from "../support/engines/describe-engines.js";

let site: Awaited<ReturnType<typeof serveLab>>;
beforeAll(async () => {
  site = await serveLab();
});
afterAll(() => site.close());

describeEngines((browser) => {
  test("actOnPage clicks, types, submits and drags as a person would", async () => {
    const tab = await browser.open(site.url);
    await tab.until(() => Boolean(window.runCase));
    for (const given of Object.values(ENGINE_CASES))
      expectCase(given, await tab.run((input) => window.runCase(input), inputOf(given)));
  });
});
