import { call, scriptedModel } from "pagehand/testing";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { serveAgent } from "../support/agent.js";
import { launchBrowser } from "../support/browser.js";
import { serveSite } from "../support/site.js";

const APP = `
  import { AgentClient, defineRegistry } from "pagehand";
  const { baseUrl, limits } = JSON.parse(new URLSearchParams(location.search).get("options"));
  const orders = Array.from({ length: 100 }, (_, id) => ({ id, late: id % 5 < 2, refunded: false }));
  const registry = defineRegistry({ name: "Shop" });
  const group = registry.createGroup({ name: "order", description: "Orders" });
  group.register({ name: "list", description: "Lists orders", handler: () => orders });
  group.register({
    name: "refund",
    description: "Refunds an order",
    handler: ({ id }) => { orders[id].refunded = true },
  });
  const client = new AgentClient({ baseUrl, registry, limits });
  document.querySelector("button").onclick = () => client.stop();
  Object.assign(globalThis, { client, orders });`;

let browser: Browser;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser.close());

/** A shop page whose model runs each user message as a script. */
async function openShop(limits = {}) {
  const model = scriptedModel(({ step, userText }) =>
    step === 0 ? call("script", { code: userText }) : "Done.",
  );
  const site = await serveSite({ "/": { script: APP, html: "<button>Stop</button>" } });
  const agent = await serveAgent({ model, allowedOrigins: [site.url] });
  const page = await browser.newPage();
  onTestFinished(async () => {
    await page.close();
    await Promise.all([agent.close(), site.close()]);
  });
  const options = JSON.stringify({ baseUrl: agent.url, limits });
  await page.goto(`${site.url}/?${new URLSearchParams({ options })}`);

  const send = (code) =>
    page.evaluate((text) => globalThis.client.sendMessage(text).then(({ status }) => status), code);
  return {
    page,
    send,
    run: (code) => send(code).then(() => model.requests.at(-1).results[0]),
    refunded: () => page.evaluate(() => globalThis.orders.filter((order) => order.refunded).length),
  };
}

test("one script lists 100 orders and changes 40, with no request per call", async () => {
  const { page, run, refunded } = await openShop();
  await run("return 'The sandbox is loaded now.'");
  const requests = [];
  page.on("request", (request) => {
    if (request.url().startsWith("http")) requests.push(request.url().split("/").at(-1));
  });

  const { result } = await run(`
    const orders = await rtcAgent.order.list();
    const late = orders.filter((order) => order.late);
    for (const { id } of late) await rtcAgent.order.refund({ id });
    return [orders.length, late.length];`);

  expect([result, await refunded()]).toEqual([[100, 40], 40]);
  // A script that takes over a second also reports its progress, once a second.
  expect(requests.filter((route) => route !== "progress")).toEqual(["turn", "turn"]);
  expect(requests.length).toBeLessThan(20);
});

test("an endless loop is reported as a timeout, and the next script runs", async () => {
  const { run } = await openShop({ scriptMs: 1000 });
  expect(await run("for (;;) {}")).toMatchObject({ status: "error", code: "script_timeout" });
  expect((await run("return (await rtcAgent.order.list()).length")).result).toBe(100);
});

test.each([
  ["loops", "for (;;) {}"],
  ["logs in a loop", "for (;;) console.log('x'.repeat(1000))"],
  ["backtracks", "/(a+)+$/.test('a'.repeat(60) + '!')"],
  [
    "floods it with calls",
    "for (;;) await Promise.all(Array.from({ length: 10000 }, () => rtcAgent.order.list()))",
  ],
])("the page takes a click while a script %s", async (_, code) => {
  const { page, send, run, refunded } = await openShop({ scriptMs: 600_000, scriptCalls: 1e9 });
  const status = send(`await rtcAgent.order.refund({ id: 0 }); ${code}`);
  await expect.poll(refunded).toBe(1);
  await page.getByRole("button").click();

  expect(await status).toBe("CANCELED");
  expect((await run("return 1")).result).toBe(1);
});
