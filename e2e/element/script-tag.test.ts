// These load the built modules from the real server, so they need `npm run build` first.
import { readFileSync } from "node:fs";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { call } from "pagehand/testing";
import { expect, it, onTestFinished } from "vitest";
import { listen } from "../support/listen.js";
import { setUpChats } from "./chat.js";

const openChat = setUpChats();

it("works from one script tag of another origin, with no Zod and no sandbox", async () => {
  const { page, say, sees, requests, problems } = await openChat({
    imports: "",
    html: `<script type="module" src="SERVER/pagehand.js"></script><rtc-agent></rtc-agent>`,
  });
  await page.getByRole("button", { name: "Open Assistant" }).waitFor();
  await page.waitForLoadState("networkidle");
  const conversationCode = () => requests.filter((url) => url.includes("pagehand-conversation"));
  expect(conversationCode()).toEqual([]);
  await page.getByRole("button", { name: "Open Assistant" }).click();
  await say("Hi");
  await sees("Hello.");
  expect(conversationCode()).toHaveLength(1);
  expect(requests.filter((url) => /zod|worker/.test(url))).toEqual([]);
  expect(problems).toEqual([]);
});

it("runs the README's page as it is written", async () => {
  const readme = readFileSync(new URL("../../README.md", import.meta.url), "utf8");
  const [, sample] = /Your own functions\s+```html\n(.*?)```/s.exec(readme);
  const { page, say, problems } = await openChat({
    replies: [call("setBackground", { color: "teal" }), ({ results }) => results[0].status],
    imports: "",
    csp: "",
    html: sample.replace("http://127.0.0.1:8787", "SERVER"),
  });
  await page.getByRole("button", { name: "Open Assistant" }).click();
  await say("Make the page teal");
  await page.getByText("success", { exact: true }).waitFor();
  expect(await page.evaluate(() => document.body.style.background)).toBe("teal");
  expect(problems).toEqual([]);
});

it("takes its Zod from the server, and survives being loaded twice", async () => {
  const { page, say, sees, problems } = await openChat({
    replies: [call("double", { n: 4 }), ({ results }) => `It is ${results[0].result}.`],
    imports: "",
    html: `<script type="module" src="SERVER/pagehand.js"></script>
      <script type="module" src="SERVER/pagehand.js?again"></script><rtc-agent open></rtc-agent>`,
    script: `const { z, withMeta } = await import("SERVER/pagehand-zod.js");
      agent.agentConfig = { name: "App", functions: [{ name: "double", description: "Double",
        zodSchema: z.object({ n: withMeta(z.number(), { example: 1 }) }), handler: ({ n }) => n * 2 }] };
      document.title = "Ready";`,
  });
  await expect.poll(() => page.title()).toBe("Ready");
  await say("Double 4");
  await sees("It is 8.");
  expect(problems).toEqual([]);
});

it("finds a server that is mounted under a path", async () => {
  const { page, server, say, sees } = await openChat({
    imports: "",
    html: "<rtc-agent open></rtc-agent>",
  });
  const app = new Hono().all("/api/agent/*", (c) => server.agent.fetch(c.req.raw));
  const mounted = await listen(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  onTestFinished(() => mounted.close());
  await page.addScriptTag({ type: "module", url: `${mounted.url}/api/agent/pagehand.js` });
  await say("Hi");
  await sees("Hello.");
});

it("says so when its own code can't be fetched", async () => {
  const { page, say, sees } = await openChat({
    imports: "",
    html: `<script type="module" src="SERVER/pagehand.js"></script><rtc-agent open></rtc-agent>`,
  });
  await page.route("**/pagehand-conversation-*", (route) => route.abort());
  await say("Hi");
  await sees("The chat couldn't load.");
  await page.unrouteAll();
  await page.reload();
  await sees("Hello.");
});

// Only the build has the parser's stand-ins.
it("reads entities, punctuation and addresses in the served script", async () => {
  const { page, say, sees } = await openChat({
    replies: [
      "&copy; R&amp;D &notit; &NotEqual; a*€*b [one](<//bücher.example/a b>)",
      "a*«*b www.example.com/_a_b or ann@example.com or <http://[::1]:3000/>",
    ],
    imports: "",
    html: `<script type="module" src="SERVER/pagehand.js"></script><rtc-agent open></rtc-agent>`,
  });
  await say("Hi");
  await sees("© R&D &notit; ≠ a*€*b one");
  const fetchedAutolinks = () =>
    page.evaluate(() => performance.getEntries().some(({ name }) => name.includes("autolinks")));
  expect(await fetchedAutolinks()).toBe(false);

  await say("And?");
  await sees("a*«*b www.example.com/_a_b");
  await page.getByRole("link", { name: "www.example.com" }).waitFor();
  const links = await page.locator(".markdown a").evaluateAll((all) => all.map(({ href }) => href));
  expect(links).toEqual([
    "http://xn--bcher-kva.example/a%20b",
    "http://www.example.com/_a_b",
    "mailto:ann@example.com",
    "http://[::1]:3000/",
  ]);
  expect(await fetchedAutolinks()).toBe(true);
});
