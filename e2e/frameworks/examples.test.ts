import { cp, mkdtemp, readFile, realpath, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { scriptedModel } from "pagehand/testing";
import type { Browser } from "playwright-core";
import { createServer, type ViteDevServer } from "vite";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { launchBrowser } from "../support/browser.js";
import { openPage, plan, playMessage } from "./stage.js";

const repository = fileURLToPath(new URL("../..", import.meta.url));

let browser: Browser;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser.close());

/** Runs a copy of an example, which a test may edit, with its own config and a scripted model. */
function example(name) {
  let root: string;
  let vite: ViteDevServer;
  beforeAll(async () => {
    const source = join(repository, "examples", name);
    root = await realpath(await mkdtemp(join(tmpdir(), "pagehand-example-")));
    await cp(source, root, { recursive: true });
    await symlink(join(repository, "node_modules"), join(root, "node_modules"), "junction");
    const { default: config } = await import(join(source, "vite.config.js"));
    const { agentPlugin } = await import(join(source, "agent-plugin.js"));
    const agent = agentPlugin({
      model: scriptedModel(playMessage),
      limits: { turnsPerMinute: 0, shutdownMs: 0 },
    });
    vite = await createServer({
      root,
      configFile: false,
      logLevel: "error",
      cacheDir: join(root, ".vite"),
      plugins: config.plugins.map((plugin) => (plugin.name === "agent" ? agent : plugin)),
      resolve: {
        alias: [{ find: /^pagehand(\/\w+)?$/, replacement: `${repository}src$1/index.ts` }],
      },
      server: { host: "127.0.0.1", port: 0, fs: { allow: [root, repository] } },
    });
    await vite.listen();
  });
  afterAll(async () => {
    await vite.close();
    await rm(root, { recursive: true, force: true });
  });
  return {
    async open() {
      const { page } = await openPage(browser, vite.resolvedUrls.local[0]);
      await page.locator("rtc-agent [part=launcher]").click();
      const composer = page.locator("rtc-agent textarea");
      async function say(...steps) {
        await composer.fill(plan(...steps));
        await composer.press("Enter");
      }
      return { page, say };
    },
    /** One save, since Vite's watcher drops a file's second change within 50 ms. */
    async edit(file, changes) {
      let text = await readFile(join(root, file), "utf8");
      for (const [from, to] of Object.entries(changes)) {
        expect(text).toContain(from);
        text = text.replace(from, to);
      }
      await writeFile(join(root, file), text);
    },
  };
}

const declared = (page) =>
  page.evaluate(() => document.querySelector("rtc-agent").client.getRegisteredFunctions());
const listed = (page) =>
  expect.poll(() =>
    page
      .locator("main li")
      .allInnerTexts()
      .then((lines) => lines.map((line) => line.replace(/\s+/g, " "))),
  );

describe("the React example", () => {
  const { open, edit } = example("react");

  test("adds a task whose card is live, filters the list, and writes notes on a lazy route", async () => {
    const { page, say } = await open();
    await say([
      ["addTask", { title: "Call the bank", priority: "high" }],
      ["setPageState", { show: "done" }],
    ]);
    await listed(page).toEqual(["Move the staging database normal"]);
    await page.locator("rtc-agent").getByRole("checkbox").check();
    await listed(page).toEqual(["Move the staging database normal", "Call the bank high"]);

    await say(
      [["navigateToPage", { page: "task", id: 5 }]],
      ["One", "Two", "Three"].map((text) => ["addNote", { text }]),
    );
    await listed(page).toEqual(["One", "Two", "Three"]);
    expect(await page.textContent("h1")).toBe("Call the bank");
  });

  test("a hot update in mid-turn keeps the page and the turn, and runs the new handler", async () => {
    const { page, say } = await open();
    await say([["deleteTask", { id: 1 }]], [["addTask", { title: "Hot" }]]);
    await page.getByText("Delete “Fix the checkout timeout”?").first().waitFor();
    await page.evaluate(() =>
      Object.assign(window, { before: document.querySelector("rtc-agent").client }),
    );

    await edit("src/assistant.jsx", {
      "=> add(title, priority)": '=> add(title + " swapped", priority)',
      "Adds a task to the end": "Appends a task to the end",
    });
    await expect.poll(async () => JSON.stringify(await declared(page))).toContain("Appends a task");
    await page.getByRole("button", { name: "Approve" }).click();
    await listed(page).toContain("Hot swapped normal");
    await listed(page).toHaveLength(4);
    expect(
      await page.evaluate(() => window.before === document.querySelector("rtc-agent").client),
    ).toBe(true);
    expect(await declared(page)).toHaveLength(5);
    expect(await page.locator("pagehand-inspector").count()).toBe(1);
  });
});

describe("the Vue example", () => {
  const { open, edit } = example("vue");

  test("suggests a recipe whose tile is a link, then scales it and shops for it", async () => {
    const { page, say } = await open();
    await say([["suggestRecipe", { id: "curry" }]]);
    await page.locator("rtc-agent").getByRole("link", { name: "Chickpea curry" }).click();
    await page.getByRole("heading", { name: "Chickpea curry" }).waitFor();
    await say([
      ["setPageState", { servings: 6 }],
      ["shopForRecipe"],
      ["navigateToPage", { page: "shopping" }],
    ]);
    await page.getByRole("heading", { name: "Shopping list" }).waitFor();
    await listed(page).toEqual(["chickpeas 720 g", "tomatoes 600 g", "rice 450 g"]);
  });

  test("a hot update in mid-turn keeps the page and the turn, and runs the new handler", async () => {
    const { page, say } = await open();
    await say([["navigateToPage", { page: "shopping" }]], [["emptyShoppingList"]]);
    await page.getByText("Remove all 0 ingredients?").first().waitFor();
    await page.evaluate(() =>
      Object.assign(window, { before: document.querySelector("rtc-agent").client }),
    );

    await edit("src/shopping-list.vue", {
      "shopping.value = {};": "shopping.value = { salt: 5 };",
      "Removes every": "Drops every",
    });
    await expect.poll(async () => JSON.stringify(await declared(page))).toContain("Drops every");
    await edit("src/app.vue", { "Shows a recipe": "Presents a recipe" });
    await expect
      .poll(async () => JSON.stringify(await declared(page)))
      .toContain("Presents a recipe");
    await page.getByRole("button", { name: "Approve" }).click();
    await listed(page).toEqual(["salt 5 g"]);
    expect(
      await page.evaluate(() => window.before === document.querySelector("rtc-agent").client),
    ).toBe(true);
    expect(await declared(page)).toHaveLength(3);
    expect(await page.locator("pagehand-inspector").count()).toBe(1);
  });
});
