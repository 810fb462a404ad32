// Builds the Svelte recipe from the manual's own text, renders it on a server and hydrates it.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { svelte } from "@sveltejs/vite-plugin-svelte";
import express from "express";
import { createAgentServer } from "pagehand/server";
import { scriptedModel } from "pagehand/testing";
import { build } from "vite";
import { expect, onTestFinished, test } from "vitest";
import { silentLogger } from "../support/agent.js";
import { launchBrowser } from "../support/browser.js";
import { listen } from "../support/listen.js";
import { openPage, plan, playMessage } from "./stage.js";

const repository = fileURLToPath(new URL("../..", import.meta.url));

/** The samples whose first line is a comment with a file's name, by that name. */
function recipe() {
  const manual = readFileSync(join(repository, "docs/frameworks.md"), "utf8");
  const samples = manual.matchAll(/^```\w+\n(?:\/\/|<!--) (\w+\.\w+)[^\n]*\n(.*?)^```/gms);
  return Object.fromEntries(Array.from(samples, ([, name, code]) => [name, code]));
}

const APP = {
  "App.svelte": `
    <script>
      import Assistant from "./Assistant.svelte";
      import Todos from "./Todos.svelte";
      let hasTodos = $state(true);
    </script>
    <button onclick={() => (hasTodos = false)}>Leave</button>
    {#if hasTodos}<Todos />{/if}
    <Assistant />`,
  "browser.js": `
    import { hydrate } from "svelte";
    import App from "./App.svelte";
    hydrate(App, { target: document.querySelector("main"), recover: false });`,
  "server.js": `
    import { render } from "svelte/server";
    import App from "./App.svelte";
    export const { body } = render(App);`,
};

/** Gives the folder of the browser's modules, and the page as the server renders it. */
async function buildApp() {
  mkdirSync(join(repository, "test-results"), { recursive: true });
  const root = mkdtempSync(join(repository, "test-results", "svelte-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, code] of Object.entries({ ...recipe(), ...APP }))
    writeFileSync(join(root, name), code);

  const warnings = [];
  for (const side of ["browser", "server"]) {
    await build({
      root,
      configFile: false,
      logLevel: "error",
      plugins: [svelte({ configFile: false, onwarn: ({ message }) => warnings.push(message) })],
      resolve: {
        alias: [{ find: /^pagehand(\/\w+)?$/, replacement: `${repository}src$1/index.ts` }],
      },
      build: {
        ssr: side === "server",
        outDir: side,
        rolldownOptions: { input: join(root, `${side}.js`), output: { entryFileNames: "main.js" } },
      },
    });
  }
  expect(warnings).toEqual([]);
  const { body } = await import(join(root, "server/main.js"));
  const html = `<!doctype html><link rel="icon" href="data:,"><main>${body}</main><script type="module" src="/main.js"></script>`;
  return { modules: join(root, "browser"), html };
}

test("the Svelte recipe takes a turn, survives a reload and cleans up", async () => {
  const { modules, html } = await buildApp();
  expect(html).toContain("<rtc-agent");
  const model = scriptedModel(playMessage);
  const agent = createAgentServer({ model, database: ":memory:", logger: silentLogger });
  const app = express()
    .use("/agent", agent.listener)
    .get("/", (_request, response) => response.send(html))
    .use(express.static(modules));
  const [site, browser] = await Promise.all([listen(app), launchBrowser()]);
  onTestFinished(() => Promise.all([browser.close(), site.close(), agent.close()]));

  const { page } = await openPage(browser, site.url);
  const send = async (...steps) => {
    await page.getByRole("textbox").fill(plan(...steps));
    await page.keyboard.press("Enter");
  };
  await page.locator("rtc-agent [part~=launcher]").click();
  await send([["addTodo", { title: "Buy tea" }]]);
  await page.getByText("Finished: success").first().waitFor();
  expect(await page.locator("main > ul").innerText()).toBe("Buy tea");
  expect(JSON.stringify(model.requests.at(-1).messages.at(-1))).toMatch(/todos.*Buy tea/);

  await page.reload();
  await page.getByText("Finished: success").first().waitFor();
  await page.getByText("Leave").click();
  await send([["addTodo", { title: "Too late" }]]);
  await page.getByText("Finished: error").first().waitFor();
  expect(model.requests.at(-1).results[0].error).toContain("addTodo");
}, 120_000);
