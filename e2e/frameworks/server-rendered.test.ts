// Runs the manual's layout for Rails, Django and Laravel, with Turbo, on a stand-in for the app.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import express from "express";
import { createAgentServer } from "pagehand/server";
import { scriptedModel } from "pagehand/testing";
import { expect, onTestFinished, test } from "vitest";
import { silentLogger } from "../support/agent.js";
import { launchBrowser } from "../support/browser.js";
import { listen } from "../support/listen.js";
import { openPage, plan, playMessage } from "./stage.js";

const manual = readFileSync(new URL("../../docs/frameworks.md", import.meta.url), "utf8");
const [, layout] = /^```html\n(.*?)^```/ms.exec(manual);
const turbo = createRequire(import.meta.url).resolve("@hotwired/turbo/dist/turbo.es2017-esm.js");

/** Each page has a CSRF token of its own, which is its name. */
function render(name) {
  const head = `<head><meta name="csrf-token" content="${name}"><link rel="icon" href="data:,">
    <script type="module" src="/turbo.js"></script>`;
  const body = `<body><h1>Page ${name}</h1><a href="/pages/second">Next</a>`;
  return `<!doctype html>${layout.replace("<head>", head).replace("<body>", body)}`;
}

test("the layout's function sends the current CSRF token, and takes no redirect for success", async () => {
  const model = scriptedModel(playMessage);
  const agent = createAgentServer({ model, database: ":memory:", logger: silentLogger });
  const posts = [];
  let isSignedIn = true;
  const app = express()
    .use("/agent", agent.listener)
    .get("/turbo.js", (_request, response) => response.type("js").send(readFileSync(turbo)))
    .get("/pages/:name", ({ params }, response) => response.send(render(params.name)))
    .post("/todos", express.json(), (request, response) => {
      if (!isSignedIn) return response.redirect("/pages/sign-in");
      posts.push([request.get("x-csrf-token"), request.body.title]);
      response.json({ id: posts.length });
    });
  const [site, browser] = await Promise.all([listen(app), launchBrowser()]);
  onTestFinished(() => Promise.all([browser.close(), site.close(), agent.close()]));

  const { page, problems } = await openPage(browser, `${site.url}/pages/first`);
  const add = (title) =>
    page.evaluate(
      async (text) => (await document.querySelector("rtc-agent").client.sendMessage(text)).content,
      plan([["addTodo", { title }]]),
    );
  expect(await add("Tea")).toBe("Finished: success");
  await page.evaluate(() => Object.assign(window, { isSameDocument: true }));
  await page.getByRole("link", { name: "Next" }).click();
  await page.getByText("Page second").waitFor();
  expect(await page.evaluate(() => window.isSameDocument)).toBe(true);
  expect(await add("Milk")).toBe("Finished: success");
  expect(posts).toEqual([
    ["first", "Tea"],
    ["second", "Milk"],
  ]);

  expect(problems).toEqual([]);
  isSignedIn = false;
  expect(await add("Sugar")).toBe("Finished: error");
  // The browser logs the request that it refused to follow.
  problems.length = 0;
});
