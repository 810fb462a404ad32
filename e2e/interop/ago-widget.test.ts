import { call } from "pagehand/testing";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { launchBrowser } from "../support/browser.js";
import { serveSite } from "../support/site.js";
import { startServer } from "./start-server.js";

const app = `
  import { AgoClient } from "@useago/sdk";
  import { mountChatWidget } from "@useago/sdk/widget";

  const query = new URLSearchParams(location.search);
  const client = new AgoClient({ baseUrl: query.get("server") });
  const parameters = { type: "object", properties: { product: { type: "string" } } };
  client.registerFunction("addToCart", ({ product }) => {
    document.querySelector("#cart").append(product);
    return query.has("hangs") ? new Promise(() => {}) : { items: 1 };
  }, { description: "Add a product to the cart", parameters });
  mountChatWidget("#chat", { client, persistConversation: true });
  window.client = client;
`;

let browser: Browser;
let site: Awaited<ReturnType<typeof serveSite>>;
beforeAll(async () => {
  // A name other than localhost makes the page an insecure context.
  browser = await launchBrowser(["--host-resolver-rules=MAP shop.test 127.0.0.1"]);
  site = await serveSite({ "/": { script: app, html: '<p id="cart"></p><div id="chat"></div>' } });
});
afterAll(() => Promise.all([browser.close(), site.close()]));

async function ask(url) {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  await page.goto(url);
  await page.locator("textarea").fill("Add the lamp");
  await page.keyboard.press("Enter");
  return page;
}

const script = [
  { text: "Adding it.", ...call("addToCart", { product: "lamp" }) },
  ({ results }) => `Your cart has ${results[0].result.items} item.`,
];

test.each([
  ["a secure", "127.0.0.1", /^[\da-f-]{36}$/],
  ["an insecure", "shop.test", /^ago-.{16,20}$/],
])("AGO's widget works from %s origin, and has its history after a reload", async (_, host, id) => {
  const origin = `http://${host}:${site.port}`;
  const server = await startServer(script, { allowedOrigins: [origin] });
  const page = await ask(`${origin}/?server=${server.url}`);
  const chat = () => page.locator("#chat").innerText();

  await expect.poll(chat).toMatch(/Adding it\.\s+Your cart has 1 item\./);
  expect(await page.locator("#cart").innerText()).toBe("lamp");
  expect(await page.evaluate(() => localStorage.ago_widget_id)).toMatch(id);

  await page.reload();
  await expect.poll(chat).toMatch(/Add the lamp.*Your cart has 1 item\./s);
});

test("a turn that a reload cut off in a call is resumed by the next page", async () => {
  const server = await startServer(script);
  const page = await ask(`${site.url}/?server=${server.url}&hangs`);
  await expect.poll(() => page.locator("#cart").innerText()).toBe("lamp");

  await page.goto(`${site.url}/?server=${server.url}`);
  const answer = await page.evaluate(async () => {
    const { data } = await window.client.getConversations();
    return window.client.resumePendingClientFunctions(
      await window.client.getConversation(data[0].id),
    );
  });
  expect(answer).toMatchObject({ status: "DONE", content: "Adding it.\n\nYour cart has 1 item." });
});
