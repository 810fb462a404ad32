import { spawn } from "node:child_process";
import { once } from "node:events";
import { cp, mkdtemp, readFile, realpath, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { AgentClient } from "pagehand";
import { scriptedModel } from "pagehand/testing";
import type { Browser } from "playwright-core";
import { createServer, type ViteDevServer } from "vite";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { launchBrowser } from "../support/browser.js";
import { listen } from "../support/listen.js";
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
      ["One", "Two", "Three"].map((text) => ["addNote", { id: 5, text }]),
    );
    await listed(page).toEqual(["One", "Two", "Three"]);
    expect(await page.textContent("h1")).toBe("Call the bank");
  });

  test("a note goes to the task that its call names, whichever is on screen", async () => {
    const { page, say } = await open();
    await page.getByRole("link", { name: "Renew the domain" }).click();
    await page.getByRole("heading", { name: "Renew the domain" }).waitFor();
    await say([["addNote", { id: 2, text: "Mention the fix" }]]);
    await page.getByText("Finished: success").first().waitFor();
    expect(await page.locator("main li").count()).toBe(0);
    await page.goto(new URL("/tasks/2", page.url()).href);
    await listed(page).toEqual(["Mention the fix"]);
  });

  test("a deleted task's id isn't used again, and another tab has the same tasks", async () => {
    const { page, say } = await open();
    await say([
      ["addTask", { title: "First" }],
      ["deleteTask", { id: 5 }],
      ["addTask", { title: "Second" }],
    ]);
    await page.getByRole("button", { name: "Approve" }).click();
    await page.getByText("Finished: success,success,success").first().waitFor();
    const cards = await page.locator("rtc-agent .task").allTextContents();
    expect(cards).toEqual(["This task was deleted.", "Secondnormal"]);

    const other = await page.context().newPage();
    await other.goto(page.url());
    await other.locator("main").getByRole("checkbox", { name: "Done: Second" }).check();
    await page
      .locator("main")
      .getByRole("checkbox", { name: "Done: Second", checked: true })
      .waitFor();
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
    await expect.poll(() => page.locator("pagehand-inspector").count()).toBe(1);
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
      ["shopForRecipe", { id: "curry", servings: 6 }],
      ["navigateToPage", { page: "shopping" }],
    ]);
    await page.getByRole("heading", { name: "Shopping list" }).waitFor();
    await listed(page).toEqual(["chickpeas 720 g", "tomatoes 600 g", "rice 450 g"]);
  });

  test("the servings that the agent set survive a reload", async () => {
    const { page, say } = await open();
    await say(
      [["navigateToPage", { page: "recipe", id: "curry" }]],
      [["setPageState", { servings: 6 }]],
    );
    await page.getByText("Serves 6").waitFor();
    await page.reload();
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
    // The function's description is no longer the one that was approved.
    await page.getByText("This has changed since you approved it.").waitFor();
    await page.getByRole("button", { name: "Approve" }).click();
    await listed(page).toEqual(["salt 5 g"]);
    expect(
      await page.evaluate(() => window.before === document.querySelector("rtc-agent").client),
    ).toBe(true);
    expect(await declared(page)).toHaveLength(3);
    await expect.poll(() => page.locator("pagehand-inspector").count()).toBe(1);
  });
});

test.each(["react", "vue"])("the %s example takes its model from .env", async (name) => {
  const keys = [];
  const model = await listen((request, response) => {
    keys.push(request.headers.authorization);
    const chunk = { choices: [{ index: 0, delta: { content: "Hello." }, finish_reason: "stop" }] };
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
  });
  const cwd = await mkdtemp(join(tmpdir(), "pagehand-example-"));
  const settings = `PAGEHAND_MODEL=any\nPAGEHAND_MODEL_URL=${model.url}\nPAGEHAND_MODEL_KEY=from-file`;
  await writeFile(join(cwd, ".env"), settings);

  const command = join(repository, "node_modules/vite/bin/vite.js");
  const args = [join(repository, "examples", name), "--host", "127.0.0.1", "--port", "0"];
  const vite = spawn(process.execPath, [command, ...args], { cwd, env: { NO_COLOR: "1" } });
  const exited = once(vite, "close");
  onTestFinished(async () => {
    vite.kill();
    await Promise.all([exited, model.close()]);
    await rm(cwd, { recursive: true });
  });
  let output = "";
  for (const stream of [vite.stdout, vite.stderr])
    stream.on("data", (text) => {
      output += text;
    });
  const address = /http:\/\/127\.0\.0\.1:\d+/;
  await expect.poll(() => output, { timeout: 45_000 }).toMatch(address);

  const client = new AgentClient({ baseUrl: `${address.exec(output)[0]}/agent` });
  onTestFinished(() => client.destroy());
  expect((await client.sendMessage("Hi")).content).toBe("Hello.");
  expect(keys).toEqual(["Bearer from-file"]);
});
