import axe from "axe-core";
import { call, scriptedModel } from "pagehand/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { launchBrowser } from "../support/browser.js";
import { visit } from "./visit.js";

let browser: Awaited<ReturnType<typeof launchBrowser>>;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser.close());

async function violations(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run()");
  return violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ target }) => target)}`);
}

test.each([
  ["a desktop", { width: 1280, height: 800 }],
  ["a phone", { width: 360, height: 740 }],
])("every page passes axe and fits %s", async (_, viewport) => {
  const model = scriptedModel([call("searchProducts", { query: "lamps" }), "Three lamps."]);
  const { page, chat, say } = await visit(browser, "/products/p14", { model, viewport });
  await page.getByRole("button", { name: "Add to cart" }).click();

  for (const path of ["/products/p14", "/cart", "/orders", "/back-office", "/"]) {
    await page.goto(path);
    expect(await violations(page), path).toEqual([]);
    expect(await page.evaluate("document.documentElement.scrollWidth"), path).toBe(viewport.width);
  }
  await say("Lamps");
  await chat.getByText("Three lamps.").first().waitFor();
  expect(await violations(page)).toEqual([]);
});
