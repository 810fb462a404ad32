import axe from "axe-core";
import { call, scriptedModel } from "pagehand/testing";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openPage } from "../frameworks/stage.js";
import { serveAgent } from "../support/agent.js";
import { launchBrowser } from "../support/browser.js";
import { serveSite } from "../support/site.js";

const SCRIPT =
  "const [{ id }] = await rtcAgent.order.list({}); return rtcAgent.order.refund({ id });";

const TWO_REFUNDS = [
  { name: "order.refund", arguments: { id: 1 } },
  { name: "order.list", arguments: {} },
  { name: "order.refund", arguments: { id: 2 } },
];

let browser: Browser;
let agent: Awaited<ReturnType<typeof serveAgent>>;
let site: Awaited<ReturnType<typeof serveSite>>;
beforeAll(async () => {
  const steps = [
    call("search_docs", { query: "refund" }),
    call("order.track", { id: 7 }),
    call("script", { code: SCRIPT }),
    "Done.",
  ];
  const model = scriptedModel(({ step, userText }) =>
    userText === "Refund two" && step === 0
      ? { calls: TWO_REFUNDS }
      : steps[userText === "Refund two" ? 3 : step],
  );
  [browser, agent] = await Promise.all([launchBrowser(), serveAgent({ model })]);
  const page = (baseUrl) => ({
    html: "<main><h1>Shop</h1></main>",
    script: `import { start } from "./e2e/devtools/demo-page.js"; start("${baseUrl}");`,
  });
  // A breach of it is logged as an error, which fails the test.
  const policy = `default-src 'none'; img-src 'self'; script-src 'self' 'wasm-unsafe-eval'; worker-src blob:; connect-src ${agent.url}`;
  site = await serveSite(
    { "/": page("/no-server"), "/with-agent": page(agent.url) },
    { headers: { "content-security-policy": policy } },
  );
});
afterAll(() => Promise.all([browser.close(), site.close(), agent.close()]));

async function open(path = "/", options = {}) {
  const { page } = await openPage(browser, site.url + path, options);
  await page.getByRole("listbox").waitFor();
  const click = (role, name) => page.getByRole(role, { name }).first().click();
  const texts = (selector) =>
    expect.poll(async () =>
      (await page.locator(selector).allInnerTexts()).map((text) =>
        text.replace(/\s+/g, " ").trim(),
      ),
    );
  return { page, click, texts };
}

test("with no server, it shows a function's docs and cost, and runs it through validation", async () => {
  const { page, click, texts } = await open();
  await texts(".doc tbody tr").toContain(
    "sku string yes pattern ^(MUG|TEE)-\\d{3}$ The product's code",
  );
  await texts(".footer").toEqual([
    expect.stringMatching(/^≈\d+ tokens in each request.*estimates/),
  ]);

  await page.getByLabel("sku").fill("TEE-001");
  await page.getByLabel("quantity").fill("3");
  await page.getByLabel("gift").selectOption("false");
  await click("button", "Run");
  await texts(".outcome pre").toEqual(['{ "sku": "TEE-001", "quantity": 3, "gift": false }']);

  await click("button", "Edit as JSON");
  await page.getByLabel("Arguments").fill('{ "sku": "TEE-001", "quantity": 21 }');
  await click("button", "Run");
  await texts(".outcome").toEqual([expect.stringMatching(/invalid_arguments.*quantity/)]);

  await click("option", "cart.removeLines");
  await page.getByLabel("skus").fill("[oops");
  await click("button", "Run");
  await texts(".outcome pre").toEqual([expect.stringContaining("Invalid JSON in skus")]);
});

test("the keyboard alone finds a function, runs it, answers its approval and closes the panel", async () => {
  const { page, texts } = await open();
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("Tab", "Tab", "Tab", "Tab");
  await page.keyboard.type("order");
  await press("ArrowDown", "Tab", "Tab", "9", "Enter");
  await texts(".approval:focus strong").toEqual(["Refund order 9?"]);
  await press("Tab", "Enter");
  await texts(".outcome").toEqual([expect.stringMatching(/^Cancelled declined/)]);
  // Not Run, which a second Enter would set off.
  await texts(".outcome:focus").toHaveLength(1);
  await press("Shift+Tab", "Shift+Tab", "Enter");
  await texts(".approval:focus").toHaveLength(1);
  await press("Tab", "Tab", "Enter");
  await texts(".outcome pre").toEqual(['{ "refunded": 9 }']);

  await press("Escape");
  await texts(".launcher:focus").toEqual(["Inspector"]);
  await press("Enter", "ArrowRight", "Tab", "Tab", "Tab", "Tab", "Enter");
  await texts(".row-details pre").toEqual(['{ "id": 9 }', '{ "refunded": 9 }']);
});

test("the timeline has a turn with its calls, a script's too, and what each took", async () => {
  const { page, click, texts } = await open("/with-agent");
  await click("tab", "Timeline");
  await page.evaluate(() => void client.sendMessage("Refund my last order"));
  await texts(".row").toContain("order.refund Needs approval …");
  await click("button", "Approve");
  await texts(".row .chip").toEqual([
    "Success",
    "Success",
    "Error",
    "Success",
    "Success",
    "Success",
  ]);
  await texts(".row .name").toEqual([
    "Refund my last order",
    "search_docs",
    "order.track",
    "script",
    "order.list",
    "order.refund",
  ]);
  await texts('.row[data-depth="2"]').toHaveLength(2);
  const times = await page.locator(".row .time").allInnerTexts();
  const [turn, , track, script, list, refund] = times.map(
    (text) => Number.parseFloat(text) * (text.endsWith("ms") ? 1 : 1_000),
  );
  expect(track).toBeGreaterThanOrEqual(85);
  expect(list).toBeGreaterThanOrEqual(115);
  expect(refund).toBeGreaterThanOrEqual(175);
  expect(script).toBeGreaterThanOrEqual(refund);
  expect(turn).toBeGreaterThanOrEqual(script);
  await click("button", "order.refund");
  await texts(".row-details").toEqual([
    expect.stringMatching(/waited .* for approval.*"refunded": 1042/),
  ]);

  await page.evaluate(() => client.reset());
  await texts(".row").toEqual([]);
});

test("the calls behind one that needs approval wait in their order", async () => {
  const { page, click, texts } = await open("/with-agent");
  await click("tab", "Timeline");
  await page.evaluate(() => void client.sendMessage("Refund two"));
  await texts(".row").toEqual([
    "Refund two Running …",
    "order.refund Needs approval …",
    "order.list Waiting …",
    "order.refund Needs approval …",
  ]);
  await click("button", "Approve");
  await texts(".row .chip").toEqual(["Running", "Success", "Success", "Needs approval"]);
  await click("button", "Decline");
  await texts(".row .chip").toEqual(["Success", "Success", "Success", "Cancelled"]);
});

test("an approval shows all of long arguments", async () => {
  const { page, texts } = await open();
  await page.evaluate(() => {
    client.registerFunction("pay", () => {}, { description: "Pays", requiresApproval: true });
    client.callFunction("pay", { note: "Rent. ".repeat(500), amount: 900 });
  });
  await texts(".approval code").toEqual([expect.stringContaining('"amount":900')]);
});

test("a double click answers one approval, and runs a function once", async () => {
  const { page, click, texts } = await open();
  await page.evaluate(() => {
    window.runs = [];
    client.registerFunction("pay", ({ n }) => runs.push(n), {
      description: "Pays a bill",
      confirm: ({ n }) => `Pay ${n}?`,
    });
    client.registerFunction("count", () => runs.push("count"), { description: "Counts" });
    for (const n of [1, 2]) client.callFunction("pay", { n });
  });
  /** The second press comes when the panel shows what the first one did. */
  async function doubleClick(name, selector, text) {
    await page.getByRole("button", { name, exact: true }).click();
    await texts(selector).toEqual([text]);
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
  }
  await doubleClick("Approve", ".approval strong", "Pay 2?");
  await click("button", "Decline");
  await click("option", "count");
  await doubleClick("Run", ".outcome .chip", "Success");
  await texts("[role=tab]").toContain("Timeline 3");
  expect(await page.evaluate("runs")).toEqual([1, "count"]);
});

test("when the selected function goes away, no other takes its place or its focus", async () => {
  const { page, click, texts } = await open();
  await page.evaluate(() => {
    const remove = client.registerFunction("leave", () => remove(), { description: "Leaves" });
  });
  await click("option", "leave");
  await page.getByRole("button", { name: "Run" }).press("Enter");
  await texts(".empty h3").toEqual(["leave is gone"]);
  await texts("#run, [role=option][aria-selected=true]").toEqual([]);
  await texts("[role=tab]:focus").toHaveLength(1);

  await page.evaluate(
    () => void client.registerFunction("leave", () => 1, { description: "Back" }),
  );
  await texts(".detail h3").toEqual(["leave"]);
});

test("the form takes a string or a number without quotes, and sends just what it shows", async () => {
  const { page, click, texts } = await open();
  await page.evaluate(() => {
    const properties = {
      key: { type: ["string", "number"] },
      code: { anyOf: [{ type: "string" }, { type: "integer" }] },
      size: { enum: ["S", "M"] },
      note: { type: "string" },
    };
    const parameters = { type: "object", properties };
    client.registerFunction("echo", (params) => params, { description: "Echoes", parameters });
  });
  await click("option", "echo");
  await page.getByLabel("key").fill("A-17");
  await page.getByLabel("code").fill("17");
  await click("button", "Run");
  await texts(".outcome pre").toEqual(['{ "key": "A-17", "code": 17 }']);
  await page.getByLabel("key").fill('"17"');
  await page.getByLabel("code").fill("9007199254740993");
  await click("button", "Run");
  await texts(".outcome pre").toEqual(['{ "key": "17", "code": "9007199254740993" }']);

  const odd = { key: "17", size: "XL", note: "one\ntwo", extra: 1 };
  await click("button", "Edit as JSON");
  await page.getByLabel("Arguments").fill(JSON.stringify(odd));
  await click("button", "Edit as a form");
  for (const [name, value] of Object.entries(odd))
    expect(await page.getByLabel(name).inputValue()).toBe(JSON.stringify(value));
  await click("button", "Edit as JSON");
  expect(JSON.parse(await page.getByLabel("Arguments").inputValue())).toEqual(odd);
});

test("warnings lead to their functions, and follow the catalog", async () => {
  const { page, click, texts } = await open();
  await click("tab", "Warnings");
  await texts(".warnings button").toEqual(["product.search", "product.find", "order.update"]);
  await page.evaluate(() => client.unregisterFunction("product.find"));
  await texts(".warnings button").toEqual(["order.update"]);
  await click("button", "order.update");
  await texts(".notice").toEqual([expect.stringContaining("says too little")]);
  await page.evaluate(() => {
    for (let n = 0; n < 31; n++)
      client.registerFunction(`f${n}`, () => {}, { description: `Opens door ${n}` });
  });
  await click("tab", "Warnings");
  await texts(".warnings h3").toContain("No message can be sent");
});

test("markup in a description, a parameter, a question or a result stays text", async () => {
  const { page, click, texts } = await open();
  const markup = '<img src="/x" onerror="ran=1"> ![a](/y) [b](javascript:ran=1) | `c` \\|';
  await page.evaluate((text) => {
    const properties = {
      choice: { enum: [text] },
      elements: { type: "string", description: text },
    };
    client.registerFunction(
      "constructor",
      (params) => ({ text, keys: Object.keys(params).length }),
      {
        description: text,
        parameters: { type: "object", properties, required: ["choice"] },
        confirm: () => text,
      },
    );
  }, markup);
  await click("option", "constructor");
  await texts(".doc p").toContain(markup);
  await texts(".doc tbody tr:first-child td").toEqual([
    "choice",
    "string",
    "yes",
    `exactly ${JSON.stringify(markup)}`,
    "",
  ]);
  await page.getByLabel("elements").fill("own");
  await click("button", "Run");
  await texts(".approval strong").toEqual([markup]);
  await click("button", "Approve");
  await texts(".outcome pre").toEqual([`{ "text": ${JSON.stringify(markup)}, "keys": 2 }`]);
  expect(await page.locator("img, a").count()).toBe(0);

  await page.evaluate((name) => client.callFunction(name), markup);
  await click("tab", "Timeline");
  await texts(".row .name").toEqual([markup, "constructor"]);
  expect(await page.locator("img, a").count()).toBe(0);
});

test("with 2,000 functions and 1,000 calls it shows a part of each, and any function can be reached", async () => {
  const { page, click, texts } = await open();
  await page.evaluate(async () => {
    const registry = defineRegistry({ name: "Large" });
    client.addRegistry(registry);
    const group = registry.createGroup({ name: "zone" });
    for (let n = 1_008; n < 3_000; n++)
      group.register({ name: `f${n}`, description: `Opens door ${n}`, handler: () => n });
    for (let n = 0; n < 1_000; n++) await client.callFunction("zone.f2000");
  });
  await texts("[role=tab]").toEqual(["Functions 2,000", "Timeline 300", "Warnings 2", "Guide"]);
  await page.getByRole("listbox").press("End");
  await texts(".pager span, .detail h3").toEqual(["1,901–2,000 of 2,000", "zone.f2999"]);
  await page.getByLabel("Filter functions").fill("door 2345");
  await click("button", "Run");
  await texts(".outcome pre").toEqual(["2345"]);
});

test("its undo removes it and cancels its runs, and it stays closed once closed", async () => {
  const { page, click, texts } = await open();
  await click("option", "order.refund");
  await click("button", "Run");
  await texts(".approval").toHaveLength(1);
  await click("button", "Close the inspector");
  await page.evaluate(() => unmount());
  expect(await page.locator("pagehand-inspector").count()).toBe(0);
  await expect.poll(() => page.evaluate(() => client.getSnapshot().approvals)).toEqual([]);
  await page.evaluate(() => void mount());
  await texts(".launcher, .panel").toEqual(["Inspector"]);
});

test.each(["light", "dark"])("axe finds no violation in any view, in %s", async (colorScheme) => {
  const { page, click, texts } = await open("/", { colorScheme });
  await page.evaluate(axe.source);
  async function check() {
    const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
    expect(violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)])).toEqual([]);
  }
  await page.getByLabel("sku").fill("MUG-001");
  await click("button", "Run");
  await texts(".outcome .chip").toEqual(["Success"]);
  await check();
  await page.evaluate(() => {
    client.callFunction("order.refund", { id: 1 });
    client.callFunction("order.update");
    return client.callFunction("order.track", { id: 1 });
  });
  await click("option", "order.update");
  await check();
  await click("tab", "Timeline");
  await click("button", "order.track");
  await check();
  for (const [role, name] of [
    ["tab", "Warnings"],
    ["tab", "Guide"],
    ["button", "Close the inspector"],
  ]) {
    await click(role, name);
    await check();
  }
});
