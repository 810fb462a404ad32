import { AgentClient } from "pagehand";
import { exposeToWebMcp } from "pagehand/webmcp";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { launchBrowser } from "../support/browser.js";
import { serveSite } from "../support/site.js";

const app = `
  import { AgentClient, defineRegistry } from "pagehand";
  import { exposeToWebMcp } from "pagehand/webmcp";

  const registry = defineRegistry({ name: "Shop" });
  const client = new AgentClient({ baseUrl: "/", registry });
  const ran = [];
  client.registerFunction("addToCart", ({ quantity }) => ({ items: ran.push(quantity) }), {
    description: "Add to the cart",
    parameters: { type: "object", properties: { quantity: { type: "integer", maximum: 5 } } },
  });
  const order = registry.createGroup({ name: "order", description: "Orders" });
  order.register({ name: "find", description: "", readOnly: true, handler() { throw new Error("No such order"); } });
  order.register({ name: "void", description: "Void", confirm: () => "Void it?", handler: () => ran.push("void") });

  const { modelContext } = document;
  const tools = () => modelContext.getTools();
  async function execute(name, args = {}, options) {
    const tool = (await tools()).find((each) => each.name === name);
    return JSON.parse(await modelContext.executeTool(tool, args, options));
  }
  Object.assign(window, { client, order, ran, tools, execute, exposeToWebMcp, undo: exposeToWebMcp(client) });
`;

let browser: Browser;
let site: Awaited<ReturnType<typeof serveSite>>;
beforeAll(async () => {
  browser = await launchBrowser(["--enable-features=WebMCP"]);
  site = await serveSite({
    "/": app,
    "/polyfill": `
      import { initializeWebMCPPolyfill } from "@mcp-b/webmcp-polyfill";
      delete Document.prototype.modelContext;
      initializeWebMCPPolyfill();
      ${app}`,
  });
});
afterAll(() => Promise.all([browser.close(), site.close()]));

async function open({ skip }, path = "/") {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  await page.goto(site.url + path);
  skip(await page.evaluate("!document.modelContext"), "This Chromium has no WebMCP.");
  return {
    page,
    run: (code) => page.evaluate(code),
    names: () => page.evaluate("tools().then((all) => all.map(({ name }) => name).sort())"),
    approvals: () => page.evaluate("client.getSnapshot().approvals"),
  };
}

test("the browser lists the functions, and keeps in step with the registry", async (context) => {
  const { run, names } = await open(context);
  await expect.poll(names).toEqual(["addToCart", "order.find", "order.void"]);
  expect(await run("tools().then((all) => all.map(({ window, ...tool }) => tool))")).toMatchObject([
    {
      inputSchema: { properties: { quantity: { maximum: 5 } } },
      annotations: { readOnlyHint: false },
    },
    { annotations: { readOnlyHint: true } },
    { description: "Void" },
  ]);

  await run(`order.unregister("find");
    client.registerFunction("pay", () => {}, { description: "Pay" });
    client.registerFunction("addToCart", () => "new", { description: "Changed" });`);
  await expect.poll(names).toEqual(["addToCart", "order.void", "pay"]);
  expect(await run("tools().then(([{ description }]) => description)")).toBe("Changed");

  await run(`client.registerFunction("addToCart", () => "newer", { description: "Changed" }); 0`);
  expect(await run('execute("addToCart")')).toMatchObject({ result: "newer" });
});

test("its calls are validated, and it is told why one failed", async (context) => {
  const { run } = await open(context);
  expect(await run('execute("addToCart", { quantity: 2 })')).toEqual({
    status: "success",
    result: { items: 1 },
  });
  expect(await run('execute("addToCart", { quantity: 9 })')).toMatchObject({
    code: "invalid_arguments",
  });
  expect(await run('execute("order.find")')).toMatchObject({
    status: "error",
    error: "No such order",
  });
  expect(await run("ran")).toEqual([2]);
});

test.for([
  ["approveFunction", "success", ["void"]],
  ["rejectFunction", "cancelled", []],
])("a call that needs approval waits for %s", async ([decide, status, ran], context) => {
  const { run, approvals } = await open(context);
  const outcome = run('execute("order.void")');
  await expect.poll(approvals).toMatchObject([{ question: "Void it?" }]);
  expect(await run("ran")).toEqual([]);
  await run(`client.${decide}(client.getSnapshot().approvals[0].invocationId)`);
  expect([(await outcome).status, await run("ran")]).toEqual([status, ran]);
});

test.for([
  ["the browser's agent cancels it", "calling.abort()"],
  ["the functions are withdrawn", "undo()"],
])("an approval is no longer asked for once %s", async ([, cancel], context) => {
  const { run, approvals } = await open(context);
  await run(
    'window.calling = new AbortController(); void execute("order.void", {}, { signal: calling.signal }).catch(() => {})',
  );
  await expect.poll(approvals).toHaveLength(1);
  await run(cancel);
  await expect.poll(approvals).toEqual([]);
  expect(await run("ran")).toEqual([]);
});

test("a name that the page has taken costs only that function, and undo leaves the page's", async (context) => {
  const { page, run, names } = await open(context);
  const warned = page.waitForEvent("console", (message) => message.text().includes('"addToCart"'));
  await run(`undo();
    document.modelContext.registerTool({ name: "addToCart", description: "The page's", execute() {} });
    window.undo = exposeToWebMcp(client); 0`);
  await warned;
  await expect.poll(names).toEqual(["addToCart", "order.find", "order.void"]);

  await run('undo(); client.registerFunction("late", () => {}, { description: "Late" }); 0');
  // The browser registers in order, so once it has this tool it would have had the late one.
  await run(
    'document.modelContext.registerTool({ name: "last", description: "Last", execute() {} })',
  );
  await expect.poll(names).toEqual(["addToCart", "last"]);
});

test("a polyfill does in place of the browser's own", async (context) => {
  const { run, names } = await open(context, "/polyfill");
  expect(await run("String(document.modelContext.registerTool)")).not.toContain("[native code]");
  await expect.poll(names).toEqual(["addToCart", "order.find", "order.void"]);
  // It takes the arguments as JSON text.
  expect(await run(`execute("addToCart", '{"quantity":2}')`)).toMatchObject({
    result: { items: 1 },
  });
  await run("undo()");
  await expect.poll(names).toEqual([]);
});

test("without WebMCP, as in server rendering, it does nothing", () => {
  const client = new AgentClient({ baseUrl: "/" });
  expect(() => exposeToWebMcp(client)()).not.toThrow();
});
