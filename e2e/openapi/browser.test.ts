// These load the built modules from the real server, so they need `npm run build` first.
import { call } from "pagehand/testing";
import { expect, test } from "vitest";
import { setUpChats } from "../element/chat.js";
import { serveApi } from "./start-api.js";

const openChat = setUpChats();

const DOCUMENT = `openapi: 3.1.0
paths:
  /orders/{id}:
    get: { operationId: find }
    delete: { operationId: cancel }
`;

const script = `<script type="module" src="SERVER/pagehand.js"></script>`;
const tag = `${script}<meta name="csrf-token" content="t0ken">
  <rtc-agent openapi="/openapi.yaml" open></rtc-agent>`;

test("one tag calls the app's API with the user's session, and asks before a write", async () => {
  const { page, site, say, sees, requests, problems } = await openChat({
    imports: "",
    html: tag,
    files: { "/openapi.yaml": DOCUMENT, "/orders/7": "Order seven" },
    replies: [
      call("orders.find", { id: "7" }),
      call("orders.cancel", { id: "7" }),
      ({ results }) => `Cancelled: ${results[0].result}`,
    ],
  });
  await page.context().addCookies([{ name: "session", value: "ann", url: site.url }]);
  const write = page.waitForRequest((request) => request.method() === "DELETE");
  await say("Cancel order 7");
  await page.getByRole("button", { name: "Approve" }).click();
  await sees("Cancelled: Order seven");
  expect(await (await write).allHeaders()).toMatchObject({
    cookie: "session=ann",
    "x-csrf-token": "t0ken",
  });
  expect(requests.filter((url) => url.includes("swagger"))).toEqual([]);
  expect(problems).toEqual([]);
});

test("a turn that a page load interrupts waits for the next page's document", async () => {
  const { page, say, sees } = await openChat({
    imports: "",
    html: tag,
    files: { "/openapi.yaml": DOCUMENT, "/orders/7": "Order seven" },
    script: `await customElements.whenDefined("rtc-agent");
      if (location.pathname === "/") {
        agent.agentConfig = { name: "App", functions: [{ name: "leave", description: "Leaves",
          handler: () => new Promise(() => location.assign("/next")) }] };
        document.title = "Ready";
      }`,
    replies: [
      call("leave"),
      call("orders.find", { id: "7" }),
      ({ results }) => `Found: ${results[0].result ?? results[0].error}`,
    ],
  });
  await expect.poll(() => page.title()).toBe("Ready");
  // Longer than a resuming turn waits for a page that expects nothing.
  await page.route("**/openapi.yaml", async (route) => {
    await new Promise((resolve) => setTimeout(resolve, 3_000));
    await route.continue();
  });
  await say("Go on");
  await sees("Found: Order seven");
});

test("a download that fails is tried again, and turns go on meanwhile", async () => {
  const { page, say, sees } = await openChat({
    imports: "",
    html: tag,
    files: { "/openapi.yaml": DOCUMENT, "/orders/7": "Order seven" },
    replies: [
      "Hello there",
      call("orders.find", { id: "7" }),
      ({ results }) => `Found: ${results[0].result ?? results[0].error}`,
    ],
  });
  let tries = 0;
  await page.route("**/openapi.yaml", (route) =>
    tries++ % 2 === 0 ? route.abort() : route.fulfill({ status: 502 }),
  );
  await page.reload();
  await say("Hello");
  await sees("Hello there");
  await page.unroute("**/openapi.yaml");
  const count = `document.querySelector("rtc-agent").client.getRegisteredFunctions().length`;
  await expect.poll(() => page.evaluate(count)).toBe(2);
  await say("Find order 7");
  await sees("Found: Order seven");
});

test("/pagehand-openapi.js needs no bundler, and follows no redirect to another origin", async () => {
  const other = await serveApi();
  const { page, site, server, requests } = await openChat({ imports: "", html: script });
  const api = await serveApi((request, response) => {
    const cors = { "access-control-allow-origin": "*" };
    if (request.url === "/orders/7") response.writeHead(200, cors).end("Seven");
    else response.writeHead(302, { ...cors, location: other.url }).end();
  });
  await page.route(`${site.url}/orders/8`, (route) =>
    route.fulfill({ status: 302, headers: { location: other.url } }),
  );
  const answers = await page.evaluate(`(async () => {
    const { fromOpenApi } = await import("${server.url}/pagehand-openapi.js");
    const paths = { "/orders/{id}": { get: { operationId: "find" } } };
    async function find(id, baseUrl) {
      const registry = await fromOpenApi({ openapi: "3.1.0", paths }, { baseUrl });
      return registry.execute("orders.find", { id }).catch((error) => error.message);
    }
    return [await find("7", "${api.url}"), await find("8", "${api.url}"), await find("8")];
  })()`);
  expect(answers).toEqual([
    "Seven",
    expect.stringContaining("another origin"),
    expect.stringContaining("No answer"),
  ]);
  expect(other.requests).toEqual([]);
  expect(requests.filter((url) => /swagger|yaml/.test(url))).toEqual([]);
});
