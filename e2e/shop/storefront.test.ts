import { call, scriptedModel } from "pagehand/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { launchBrowser } from "../support/browser.js";
import { visit } from "./visit.js";

let browser: Awaited<ReturnType<typeof launchBrowser>>;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser.close());

const shownProducts = (page) => page.locator("main .tile span").allTextContents();

test("one turn searches, loads a product's page and adds to the cart there", async () => {
  let found = { id: "" };
  const model = scriptedModel([
    call("searchProducts", { query: "wireless headphones" }),
    ({ results }) => {
      [found] = results[0].result.products;
      return call("openProduct", { productId: found.id });
    },
    () => call("addToCart", { productId: found.id, quantity: 2 }),
    ({ results }) => `That comes to $${results[0].result.cartTotal}.`,
  ]);
  const { page, chat, say } = await visit(browser, "/", { model });
  await page.evaluate(() => Object.assign(window, { firstPage: true }));

  await say("Open the wireless headphones and add two");
  await chat.getByText("That comes to $170.").first().waitFor();

  expect(new URL(page.url()).pathname).toBe("/products/p14");
  expect(await page.evaluate(() => "firstPage" in window)).toBe(false);
  expect(await page.locator("main").innerText()).toContain("2 in your cart");
  expect(await page.locator("#cart-count").innerText()).toBe("2");
  expect(await chat.locator(".tile").getAttribute("href")).toBe("/products/p14");
  expect(JSON.stringify(model.requests[2].messages)).toContain("What the user is looking at");
});

test("the agent's searches and filters show on the page, and it reads the user's", async () => {
  const model = scriptedModel([
    call("searchProducts", { query: "some Lamps", maxPrice: 50 }),
    "Two lamps.",
    call("setPageState", { category: "Kitchen", sort: "cheapest" }),
    "Sorted.",
  ]);
  const { page, chat, say } = await visit(browser, "/", { model });
  await page.getByLabel("Category").selectOption("Audio");
  expect(await shownProducts(page)).toHaveLength(6);

  await say("Lamps under $50");
  await chat.getByText("Two lamps.").first().waitFor();
  expect(model.requests[0].messages[0].context).toContain('"category":"Audio"');
  expect(await shownProducts(page)).toEqual(["Desk Lamp", "Bedside Lamp"]);
  expect(await chat.locator(".tile span").allTextContents()).toEqual(["Desk Lamp", "Bedside Lamp"]);

  await say("Kitchen things, cheapest first");
  await chat.getByText("Sorted.").first().waitFor();
  expect((await shownProducts(page)).slice(0, 4)).toEqual([
    "Espresso Mug",
    "Stoneware Mug",
    "Camp Mug",
    "Stovetop Kettle",
  ]);
});

test("checkout, which only the cart page has, places an order once it is approved", async () => {
  const model = scriptedModel([
    call("navigateToPage", { page: "cart" }),
    call("checkout"),
    ({ results }) => `That was ${results[0].status}.`,
    call("checkout"),
    ({ results }) => `Your number is ${results[0].result.placedOrder}.`,
  ]);
  const { page, chat, say } = await visit(browser, "/products/p1", { model });
  await page.getByRole("button", { name: "Add to cart" }).click();

  await say("Check out");
  await chat.getByText("Order Desk Lamp for $35?").first().waitFor();
  expect(model.requests[0].tools.map(({ name }) => name)).not.toContain("checkout");
  await chat.getByRole("button", { name: "Decline" }).click();
  await chat.getByText("That was cancelled.").first().waitFor();
  expect(await page.locator("main").innerText()).toContain("Total $35");

  await say("Check out after all");
  await chat.getByRole("button", { name: "Approve" }).click();
  await chat.getByText("Your number is 1101.").first().waitFor();
  expect(await page.locator("main").innerText()).toContain("Your cart is empty");

  await page.getByRole("link", { name: "See your orders" }).click();
  await page.waitForURL("/orders");
  expect(await page.locator("main .row").first().innerText()).toMatch(
    /Desk Lamp\s+Order 1101.*\$35/s,
  );
});

test("checkout asks again if the cart changed while its question waited", async () => {
  const model = scriptedModel([
    call("navigateToPage", { page: "cart" }),
    call("checkout"),
    ({ results }) => `You paid $${results[0].result.total}.`,
  ]);
  const { page, chat, say } = await visit(browser, "/products/p1", { model });
  await page.getByRole("button", { name: "Add to cart" }).click();
  await say("Check out");
  await chat.getByText("Order Desk Lamp for $35?").first().waitFor();

  await page.evaluate(`import("/data/cart.js").then((cart) => cart.setQuantity("p1", 3))`);
  await chat.getByRole("button", { name: "Approve" }).click();
  await chat.getByText("Order 3 × Desk Lamp for $105?").first().waitFor();
  expect(await page.locator("main").innerText()).toContain("Total $105");
  await chat.getByRole("button", { name: "Approve" }).click();
  await chat.getByText("You paid $105.").first().waitFor();
});

test("the shop works with no agent at all", async () => {
  const { page } = await visit(browser, "/", { model: scriptedModel([]) });
  await page.getByLabel("Search").fill("unicorn");
  expect(await page.locator("main [role=status]").innerText()).toBe("No products");
  await page.getByLabel("Search").fill("coffee cups");
  await page.getByRole("link", { name: "Camp Mug" }).click();
  await page.getByRole("button", { name: "Add to cart" }).dblclick();
  await page.getByRole("link", { name: "Cart 2" }).click();
  await page.getByRole("button", { name: "Check out" }).click();
  expect(await page.locator("main .notice").innerText()).toContain("Order 1101 is placed");
});

test("a wrong product id is an error that the agent can read, and a wrong address a 404", async () => {
  const model = scriptedModel([
    call("addToCart", { productId: "<img src=x>" }),
    call("openProduct", { productId: "p999" }),
    "I can't find it.",
  ]);
  const { page, chat, say, problems } = await visit(browser, "/", { model });
  await say("Add the thing");
  await chat.getByText("I can't find it.").first().waitFor();
  expect(model.requests[1].results[0].error).toContain("Find it with searchProducts");
  expect(model.requests[2].results[0].error).toContain('No product has the id "p999"');
  expect(await page.locator("#cart-count").innerText()).toBe("");

  await page.goto("/products/p999");
  expect(await page.locator("main h1").innerText()).toBe("There is no such page");
  expect(problems.splice(0)).toEqual([expect.stringContaining("404")]);
});
