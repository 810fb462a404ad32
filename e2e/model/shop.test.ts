// The shop with the real default model. SHOP_SCREENSHOT=docs/images/shop.png saves the first test's page.

import { afterAll, beforeAll, expect, test } from "vitest";
import { startShop, visit } from "../shop/visit.js";
import { launchBrowser } from "../support/browser.js";

let browser: Awaited<ReturnType<typeof launchBrowser>>;
let shop: Awaited<ReturnType<typeof startShop>>;
beforeAll(async () => {
  shop = await startShop("local");
  await shop.agent.prepareModel();
  browser = await launchBrowser();
});
afterAll(() => Promise.all([browser?.close(), shop?.close()]));

/** Waits, across page loads, for the end of the conversation's nth turn. */
async function turn(page, nth = 1) {
  const ended = await page.waitForFunction(
    (index) => {
      const message = document.querySelector("rtc-agent")?.client?.getSnapshot().messages[index];
      return message && message.status !== "IN_PROGRESS" && message;
    },
    2 * nth - 1,
    { timeout: 0, polling: 500 },
  );
  const { status, content, parts } = await ended.jsonValue();
  const calls = parts.flatMap((part) => part.call ?? []);
  console.info(
    calls.map((call) => `${call.functionName}(${JSON.stringify(call.arguments)})`),
    content,
  );
  expect(status).toBe("DONE");
  return { answer: content, calls: calls.map((call) => `${call.functionName}: ${call.status}`) };
}

/** Opens a page, with a Camp Mug in the cart, and clicks one of the suggestions that it shows. */
async function suggest(path, name) {
  const { page, chat, open } = await visit(browser, "/products/p27", { shop });
  await page.getByRole("button", { name: "Add to cart" }).click();
  await page.goto(path);
  await open();
  await chat.getByRole("button", { name, exact: true }).click();
  return page;
}

test("typed requests run the shop's functions, and the answers use their results", async () => {
  const { page, say } = await visit(browser, "/", { shop, deviceScaleFactor: 1.5 });

  await say("Find me some lamps");
  expect(await turn(page)).toEqual({
    calls: ["searchProducts: success"],
    answer: expect.stringMatching(/Bedside Lamp/i),
  });

  await say("Add the reading lamp to my cart");
  expect(await turn(page, 2)).toEqual({
    calls: ["addToCart: success"],
    answer: expect.stringMatching(/Reading Lamp/i),
  });
  expect(await page.evaluate(() => localStorage.getItem("shop:cart"))).toBe('{"p25":1}');

  if (process.env.SHOP_SCREENSHOT) await page.screenshot({ path: process.env.SHOP_SCREENSHOT });
});

test('on a product\'s page, "this" is that product', async () => {
  const { page, say } = await visit(browser, "/products/p14", { shop });
  await say("Add this to my cart");
  expect((await turn(page)).calls).toEqual(["addToCart: success"]);
  expect(await page.evaluate(() => localStorage.getItem("shop:cart"))).toBe('{"p14":1}');
});

test.each([
  ["/", "Find headphones under $100", ["searchProducts"], /Travel Headphones/i],
  ["/", "Add the desk lamp to my cart", ["searchProducts", "addToCart"], /Desk Lamp/i],
  ["/", "What's in my cart?", ["getCart"], /Camp Mug/i],
  ["/cart", "What's in my cart?", ["getCart"], /Camp Mug/i],
])("on %s, the suggestion %j works", async (path, suggestion, functions, answer) => {
  const page = await suggest(path, suggestion);
  expect(await turn(page)).toEqual({
    calls: functions.map((name) => `${name}: success`),
    answer: expect.stringMatching(answer),
  });
});
