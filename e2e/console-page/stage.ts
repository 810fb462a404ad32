// A server whose console has something in every view, and a browser tab to open it in.
import { getRequestListener } from "@hono/node-server";
import axe from "axe-core";
import { Hono } from "hono";
import type { AgentClient } from "pagehand";
import { call, createTestAgent, scriptedModel } from "pagehand/testing";
import { onTestFinished } from "vitest";
import { z } from "zod";
import { silentLogger } from "../support/agent.js";
import { listen } from "../support/listen.js";
import { png } from "../support/sample-files.js";
import { until } from "../support/until.js";

export const MARKUP = `<img src=x onerror="document.title='ran'"><script>alert(1)</script>`;
export const AWKWARD_USER = `ليلى/${MARKUP}`;
export const AWKWARD_TEXT = `${MARKUP} أين طلبي؟ ${"W".repeat(300)}`;
export const SCRIPT = "for (const id of [1, 2]) await rtcAgent.ship({ id });";

/** By the user's message, the model's steps. */
const REPLIES = {
  "Refund order 1057": [
    call("refund", { id: "latest" }),
    call("refund", { id: 1057 }),
    "I refunded **order 1057**.",
  ],
  "Ship these orders": [call("script", { code: SCRIPT }), "Both are shipped."],
  "Print my invoice": [call("printInvoice", {}), "I can't print."],
  [AWKWARD_TEXT]: [call("refund", { id: 7, note: AWKWARD_TEXT }), AWKWARD_TEXT],
};

function reply({ userText, step }) {
  if (userText === "Break down") throw new Error("The model is down.");
  const [, steps = ["Hello."]] =
    Object.entries(REPLIES).find(([text]) => userText.startsWith(text)) ?? [];
  return steps[step];
}

/** The server is mounted under a path, and a cookie says who may see the console. */
export async function serveConsole({ hasTenants = true } = {}) {
  const agent = createTestAgent({
    model: scriptedModel(reply),
    logger: silentLogger,
    limits: { tokensPerDay: 1_000_000 },
    authenticate: (request) => decodeURIComponent(request.headers.get("x-user") ?? ""),
    forUser: hasTenants
      ? (user) => ({ tenant: user?.id === "ana" ? "acme" : "globex" })
      : undefined,
    console: {
      authorize: (request) => request.headers.get("cookie") === "staff=yes",
      prices: { "*": { input: 3, output: 15 } },
    },
  });
  const app = new Hono().mount("/api/agent", (request) => agent.server.fetch(request));
  const http = await listen(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  const url = `${http.url}/api/agent/console`;
  const read = (route: string) =>
    fetch(`${url}/api/${route}`, { headers: { cookie: "staff=yes" } }).then((answer) =>
      answer.json(),
    );
  return {
    url,
    read,
    signIn(user: string) {
      const client = agent.connect({
        scripts: true,
        headers: { "x-user": encodeURIComponent(user) },
      });
      // Like a person, it approves only after the server has heard that it is being asked.
      client.on("function:awaiting-approval", async ({ invocationId, conversationId }) => {
        const approval = async () =>
          (await read(`conversations/${conversationId}`)).turns.at(-1).calls[invocationId].approval;
        await until(approval);
        client.approveFunction(invocationId);
      });
      return withFunctions(client);
    },
    async close() {
      await agent.close();
      await http.close();
    },
  };
}

function withFunctions(client: AgentClient): AgentClient {
  const zodSchema = z.object({ id: z.number(), note: z.string().optional() });
  client.registerFunction("refund", () => ({ refunded: 240 }), {
    description: "Refunds an order",
    zodSchema,
    requiresApproval: true,
    undo() {},
  });
  client.registerFunction("ship", () => true, { description: "Ships an order", zodSchema });
  client.registerFunction("archive", () => true, { description: `Archives ${MARKUP}` });
  client.setContext("cart", { description: "The cart", data: { items: 3 } });
  return client;
}

/** Four conversations of three users, with five turns between them. */
export async function converse({ signIn, read }) {
  const ana = signIn("ana");
  const refund = await ana.sendMessage("Refund order 1057");
  await ana.sendFeedback(refund.id, { rating: "up" });
  const picture = new File([png({ width: 40 })], "orders.png", { type: "image/png" });
  await ana.sendMessage("Ship these orders", { attachments: [picture] });

  const ben = signIn("ben");
  const invoice = await ben.sendMessage("Print my invoice");
  await ben.sendFeedback(invoice.id, { rating: "down", comment: "I need it on paper" });
  ben.newConversation();
  await ben.sendMessage("Break down").catch(() => {});

  const other = signIn(AWKWARD_USER);
  const awkward = await other.sendMessage(AWKWARD_TEXT);
  await other.sendFeedback(awkward.id, { rating: "down", comment: AWKWARD_TEXT });
  await until(async () => (await read("overview")).totals.feedback.down === 2);
  await until(async () => !(await read("session")).isCatchingUp);
  return { refund: refund.conversationId };
}

/** `problems` gathers the page's uncaught errors, and its violations of the Content Security Policy. */
export async function openConsole(browser, url: string) {
  const context = await browser.newContext({
    locale: "en-US",
    timezoneId: "Pacific/Auckland",
    viewport: { width: 1280, height: 800 },
  });
  onTestFinished(() => context.close());
  const signIn = () =>
    context.addCookies([{ name: "staff", value: "yes", url: new URL(url).origin }]);
  await signIn();

  const page = await context.newPage();
  const problems: string[] = [];
  page.on("pageerror", (error) => problems.push(error.message));
  await page.exposeFunction("reportViolation", (text) => problems.push(text));
  await page.addInitScript(`addEventListener("securitypolicyviolation", (event) =>
    reportViolation(event.violatedDirective + " " + event.blockedURI))`);
  await page.goto(url);
  return { page, problems, signIn, signOut: () => context.clearCookies() };
}

/** What axe finds, in light on a laptop and in the dark on a small phone, which the page must fit. */
export async function accessibilityProblems(page): Promise<string[]> {
  if (await page.evaluate("!window.axe")) await page.evaluate(axe.source);
  const problems: string[] = [];
  for (const [colorScheme, width] of [
    ["dark", 320],
    ["light", 1280],
  ]) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.setViewportSize({ width, height: 800 });
    const { violations } = await page.evaluate(
      "axe.run({ preload: false, resultTypes: ['violations'] })",
    );
    for (const { id, nodes } of violations)
      problems.push(`${colorScheme}: ${id}: ${nodes.map(({ target }) => target)}`);
    if ((await page.evaluate("document.documentElement.scrollWidth")) > width)
      problems.push(`It is wider than ${width} pixels.`);
  }
  return problems;
}
