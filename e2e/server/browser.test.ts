import { readFileSync } from "node:fs";
import { SignJWT } from "jose";
import { call, scriptedModel } from "pagehand/testing";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { launchBrowser } from "../support/browser.js";
import { listen } from "../support/listen.js";
import { serveSite } from "../support/site.js";
import { startAgent } from "./agents.js";

const secret = "a secret of thirty-two bytes or more";
const tokenOf = (sub) =>
  new SignJWT({ sub })
    .setProtectedHeader({ alg: "HS256" })
    .setExpirationTime("1h")
    .sign(Buffer.from(secret));
const byCookie = (request) => /user=(\w+)/.exec(request.headers.get("cookie") ?? "")?.[1];

const app = `
  import { AgentClient } from "pagehand";
  window.client = new AgentClient({
    baseUrl: new URLSearchParams(location.search).get("agent"),
    credentials: "include",
    getToken: () => localStorage.getItem("token"),
  });
  window.runs = 0;
  client.registerFunction("pay", () => ++runs, { description: "Pays.", requiresApproval: true });
  window.say = (text) => client.sendMessage(text).then(({ content }) => content, ({ message }) => message);
`;

let browser = null;
let site = null;
beforeAll(async () => {
  [browser, site] = await Promise.all([launchBrowser(), serveSite({ "/": app })]);
});
afterAll(() => Promise.all([browser.close(), site.close()]));

async function visit(options) {
  const model = scriptedModel(({ userText, step }) =>
    userText.startsWith("pay") && step === 0 ? call("pay", { to: userText }) : "Noted.",
  );
  const http = await listen(startAgent({ model, ...options }).listener);
  const context = await browser.newContext();
  onTestFinished(() => context.close().then(http.close));
  async function openTab(origin = site.url) {
    const page = await context.newPage();
    await page.goto(`${origin}/?agent=${http.url}`);
    return page;
  }
  return { model, context, openTab, url: http.url, page: await openTab() };
}

const say = (page, text) => page.evaluate((message) => window.say(message), text);

/** All that a tab shows or has stored. */
const contentsOf = (page) =>
  page.evaluate(async () => {
    const done = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const records = [];
    for (const { name } of await indexedDB.databases()) {
      const database = await done(indexedDB.open(name));
      for (const store of database.objectStoreNames)
        records.push(await done(database.transaction(store).objectStore(store).getAll()));
      database.close();
    }
    return JSON.stringify([
      client.getSnapshot(),
      { ...localStorage },
      { ...sessionStorage },
      records,
    ]);
  });

describe("the page keeps nothing of the previous user", () => {
  const setToken = async (page, user) =>
    page.evaluate((token) => localStorage.setItem("token", token), user ? await tokenOf(user) : "");
  const setCookie = (page, user) =>
    user
      ? page.context().addCookies([{ name: "user", value: user, url: site.url }])
      : page.context().clearCookies();
  const reset = (page) => page.evaluate(() => client.reset());
  const ask = (page) => page.evaluate(() => client.getConversations().catch(() => {}));

  test.each([
    ["after the token changes", { jwt: { secret } }, setToken, "bob", ask],
    ["after the cookie changes", { authenticate: byCookie }, setCookie, "bob", ask],
    ["after the cookie is gone", { authenticate: byCookie }, setCookie, undefined, ask],
    [
      "after a reload as another user",
      { authenticate: byCookie },
      setCookie,
      "bob",
      (page) => page.reload(),
    ],
    ["after reset(), for a visitor", {}, () => {}, undefined, reset],
  ])("%s, in any tab", async (_, options, signIn, next, notice) => {
    const { page, openTab, model } = await visit(options);
    await signIn(page, "ann");
    await say(page, "Ann's secret");
    await page.evaluate(() => void say("pay Ann's landlord"));
    await expect
      .poll(() => page.evaluate(() => client.getSnapshot().status))
      .toBe("awaiting-approval");
    const { conversationId, approvals } = await page.evaluate(() => client.getSnapshot());
    const other = await openTab();
    await expect.poll(() => contentsOf(other)).toContain("Ann's secret");

    await signIn(page, next);
    await notice(page);
    for (const tab of [page, other])
      await expect.poll(() => contentsOf(tab)).not.toMatch(new RegExp(`Ann's|${conversationId}`));
    const approve = (id) => [client.approveFunction(id), runs];
    expect(await page.evaluate(approve, approvals[0].invocationId)).toEqual([false, 0]);

    await signIn(page, "bob");
    expect(await say(page, "Hello")).toBe("Noted.");
    expect(JSON.stringify(model.requests.at(-1).messages)).not.toContain("Ann's");
    expect(await page.evaluate(() => client.getConversations())).toMatchObject([
      { title: "Hello" },
    ]);
  });

  test("when the next user just starts to write", async () => {
    const { page, model } = await visit({ authenticate: byCookie });
    await setCookie(page, "ann");
    await say(page, "Ann's secret");
    await setCookie(page, "bob");
    expect(await say(page, "Hello")).toBe("Noted.");
    expect(model.requests.at(-1).messages).toHaveLength(1);
    expect(await contentsOf(page)).not.toContain("Ann's");
  });
});

test("a page of another origin can do nothing with the user's cookie", async () => {
  let asked = 0;
  const { context, openTab, url } = await visit({
    allowedOrigins: [site.url],
    authenticate: () => `${++asked}`,
  });
  await context.addCookies([{ name: "user", value: "ann", url }]);
  const other = await serveSite({ "/": "" });
  onTestFinished(other.close);
  const outcomes = await (await openTab(other.url)).evaluate(async (base) => {
    const attempt = (path, init) =>
      fetch(`${base}/chat/v1${path}`, { credentials: "include", ...init }).then(
        ({ type }) => type,
        () => "blocked",
      );
    return [
      await attempt("/conversations"),
      await attempt("/conversations/any", { method: "DELETE" }),
      await attempt("/turn", {
        method: "POST",
        body: "{}",
        headers: { "content-type": "application/json" },
      }),
      await attempt("/turn", { method: "POST", body: "{}", mode: "no-cors" }),
    ];
  }, url);
  expect([outcomes, asked]).toEqual([["blocked", "blocked", "blocked", "opaque"], 0]);
});

describe("a person is told", () => {
  test.each([
    [40_000, "The message has 40000 characters, and the limit is 32000. Please shorten it."],
    [
      12_000_000,
      "This is too much to send at once: the limit is 8,388,608 bytes. Please send less.",
    ],
  ])("that a message of %i characters is too long, and can send the next", async (length, told) => {
    const { page } = await visit({});
    expect(await page.evaluate((count) => say("x".repeat(count)), length)).toBe(told);
    expect(await page.evaluate(() => client.getSnapshot().error.message)).toBe(told);
    expect(await say(page, "Hello")).toBe("Noted.");
  });

  test("that their limit is reached, and for how long", async () => {
    const { page } = await visit({ limits: { tokensPerDayPerUser: 1 } });
    await say(page, "Hello");
    expect(await say(page, "Again")).toBe(
      "You've reached your limit for today. Please come back tomorrow.",
    );
    expect(await page.evaluate(() => client.getSnapshot().error.retryAfter)).toBeGreaterThan(0);
  });
});

test("the chat and its scripts work under the documented Content Security Policy", async () => {
  const model = scriptedModel([
    call("script", { code: "return await rtcAgent.math.six({}) * 7" }),
    ({ results }) => `**It is ${results[0].result}.**`,
  ]);
  const { url, context } = await visit({ model });
  const doc = readFileSync(new URL("../../docs/deploy.md", import.meta.url), "utf8");
  const policy = /Content-Security-Policy: (.*)/
    .exec(doc)[1]
    .replaceAll("https://agent.example.com", url);
  const script = `
    window.violations = [];
    addEventListener("securitypolicyviolation", (event) => violations.push(event.violatedDirective));
    const registry = (await import("${url}/pagehand.js")).defineRegistry({ name: "App" });
    registry.createGroup({ name: "math", description: "Sums." }).register({ name: "six", description: "Six.", handler: () => 6 });
    document.querySelector("rtc-agent").registry = registry;
    window.ready = true;`;
  const html = `<rtc-agent inline server-url="${url}"></rtc-agent>`;
  const strict = await serveSite(
    { "/": { script, html } },
    { headers: { "content-security-policy": policy } },
  );
  onTestFinished(strict.close);

  const page = await context.newPage();
  await page.goto(strict.url);
  await expect.poll(() => page.evaluate(() => window.ready)).toBe(true);
  await page.getByRole("textbox").fill("Compute");
  await page.keyboard.press("Enter");
  await page.getByText("It is 42.").first().waitFor();
  expect(await page.evaluate(() => violations)).toEqual([]);
});
