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
  ["a desktop", { width: 1280, height: 800 }, "light"],
  ["a desktop in the dark", { width: 1280, height: 800 }, "dark"],
  ["a small phone", { width: 320, height: 640 }, "light"],
])("every page passes axe and fits %s", async (_, viewport, colorScheme) => {
  const model = scriptedModel([call("searchProducts", { query: "lamps" }), "Three lamps."]);
  const { page, chat, say } = await visit(browser, "/products/p14", {
    model,
    viewport,
    colorScheme,
  });
  await page.getByRole("button", { name: "Add to cart" }).click();
  const background = await page.evaluate(
    "getComputedStyle(document.documentElement).backgroundColor",
  );
  expect(Number(/\d+/.exec(background)) < 128).toBe(colorScheme === "dark");

  for (const path of ["/products/p14", "/cart", "/orders", "/back-office", "/"]) {
    await page.goto(path);
    expect(await violations(page), path).toEqual([]);
    expect(await page.evaluate("document.documentElement.scrollWidth"), path).toBe(viewport.width);
  }
  await say("Lamps");
  await chat.getByText("Three lamps.").first().waitFor();
  expect(await violations(page)).toEqual([]);
});

test.each([
  ["dark", "light"],
  ["light", "dark"],
])("code can be read in a %s chat on a %s page", async (theme, colorScheme) => {
  const model = scriptedModel(["Run `this`:\n\n```sh\nnpm start\n```\n\nThe end."]);
  const { page, chat, say } = await visit(browser, "/cart", { model, colorScheme });
  await chat.evaluate((element, value) => element.setAttribute("theme", value), theme);
  await say("How?");
  await chat.locator(".markdown").getByText("The end.").waitFor();
  expect(await violations(page)).toEqual([]);
});
