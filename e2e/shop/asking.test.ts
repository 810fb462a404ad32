import { call, scriptedModel } from "pagehand/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { launchBrowser } from "../support/browser.js";
import { visit } from "./visit.js";

let browser: Awaited<ReturnType<typeof launchBrowser>>;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser.close());

test("a shopper is asked which colour, and changes the quantity on the approval card", async () => {
  let lamps = [];
  const model = scriptedModel([
    call("searchProducts", { query: "lamp" }),
    ({ results }) => {
      lamps = results[0].result.products;
      const choices = lamps.map(({ color }) => color);
      return call("ask_user", { question: "Which colour would you like?", choices });
    },
    ({ results }) => {
      const { id } = lamps.find(({ color }) => color === results[0].result.answer);
      return call("buyNow", { productId: id, quantity: 1 });
    },
    ({ results }) => `Ordered. ${results[0].edited}`,
  ]);
  const { page, chat, say } = await visit(browser, "/products/p1", { model });

  await say("Buy me a lamp like this");
  await chat.getByRole("button", { name: "teal" }).click();
  await chat.getByText(/Order Bedside Lamp for \$\d+\?/).waitFor();
  await chat.getByLabel("Quantity").fill("3");
  await chat.getByRole("button", { name: "Review changes" }).click();
  await chat.getByRole("button", { name: "Approve", exact: true }).click();
  await chat.getByText("the user changed quantity from 1 to 3").first().waitFor();
  expect(await chat.locator("[data-call=buyNow]").innerText()).toContain("Quantity: 3");

  await page.goto("/orders");
  await page.locator("main").getByText("3 × Bedside Lamp").waitFor();
});
