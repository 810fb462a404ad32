import { renderToString as renderReact } from "react-dom/server";
import { describe, expect, test } from "vitest";
import { renderToString as renderVue } from "vue/server-renderer";
import { app as reactApp } from "./react-app.jsx";
import { plan, stage } from "./stage.js";
import { app as vueApp } from "./vue-app.js";

/** The same app in each framework, rendered on the server and hydrated. `set` changes its state. */
const frameworks = {
  React: {
    render: (url, state) => renderReact(reactApp(url, state)),
    script: (args) => `
      import { hydrateRoot } from "react-dom/client";
      import { app } from "./e2e/frameworks/react-app.jsx";
      const root = hydrateRoot(document.querySelector("#app"), app(${args}));
      window.remount = () => set({ mount: Math.random() });
      window.unmount = () => root.unmount();`,
  },
  Vue: {
    render: (url, state) => renderVue(vueApp(url, state).vue),
    script: (args) => `
      import { nextTick } from "vue";
      import { app } from "./e2e/frameworks/vue-app.js";
      const element = document.querySelector("#app");
      const html = element.innerHTML;
      let now = app(${args});
      now.vue.mount(element);
      window.set = (change) => Object.assign(now.state, change) && nextTick();
      window.unmount = () => now.vue.unmount();
      window.remount = () => {
        unmount();
        element.innerHTML = html;
        now = app(${args});
        now.vue.mount(element);
      };`,
  },
};

const FLAGS =
  "Object.assign(window, { __VUE_OPTIONS_API__: true, __VUE_PROD_DEVTOOLS__: false, __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: true })";

describe.each(Object.entries(frameworks))("%s", (_name, { render, script }) => {
  const { open, model } = stage(async (url) => {
    const page = async (state) => ({
      html: `<script>${FLAGS}</script><div id="app">${await render(url, state)}</div>`,
      script: script(JSON.stringify([url, state]).slice(1, -1)),
    });
    const given = `import { AgentClient } from "pagehand"; window.given = new AgentClient({ baseUrl: "${url}" });`;
    return {
      "/": await page({}),
      "/chat": await page({ chat: true }),
      "/given": {
        ...(await page({})),
        script: given + script(`"${url}", { client: window.given }`),
      },
    };
  });
  const set = (page, change) => page.evaluate((value) => window.set(value), change);
  const text = (page, selector) => expect.poll(() => page.textContent(selector));
  const clients = (page) => page.evaluate(() => document[Symbol.for("pagehand.slots")].size);
  const send = (page, ...steps) =>
    page.evaluate((message) => void client.sendMessage(message), plan(...steps));
  const appends = (name) => ["a", "b", "c"].map((item) => [name, { item }]);

  test("the chat's openapi prop offers a document's operations while it is set", async () => {
    const { page, play, names } = await open("/chat");
    const paths = { "/orders": { get: { operationId: "list" } } };
    await page.route("**/api.json", (route) =>
      route.fulfill({ json: { openapi: "3.1.0", paths } }),
    );
    await page.route("**/orders", (route) => route.fulfill({ json: [7] }));
    await set(page, { openapi: "/api.json" });
    await expect.poll(names).toContain("orders.list");
    expect((await play([["orders.list", {}]])).results[0].result).toEqual([7]);
    await set(page, { openapi: undefined });
    await expect.poll(names).not.toContain("orders.list");
  });

  test("three calls in a step each build on the last, and the next step sees the result", async () => {
    const { page, play } = await open("/");
    const { results } = await play(appends("append"));
    expect(await page.textContent("#items")).toBe("a,b,c");
    expect(results[2].pageUpdate).toContain('items: ["a","b","c"]');
  });

  test.each(["append", "list.appendLater"])(
    "a call of %s has rendered by the time it returns",
    async (name) => {
      const { page } = await open("/");
      const shown = await page.evaluate(async (calls) => {
        const texts = [];
        for (const call of calls) {
          await client.callFunction(...call);
          texts.push(document.querySelector("#items").textContent);
        }
        return texts;
      }, appends(name));
      expect(shown).toEqual(["a", "a,b", "a,b,c"]);
    },
  );

  test("an undo from the app's own button works on the current state", async () => {
    const { page, play } = await open("/");
    await play(appends("append"));
    await page.locator(".undo").nth(1).click();
    await text(page, "#items").toBe("a,c");
    await expect
      .poll(() => page.locator(".undo").allTextContents())
      .toEqual(["available", "undone", "available"]);
  });

  test("a schema's refinement sees current state", async () => {
    const { play } = await open("/");
    const { results } = await play([
      ["append", { item: "a" }],
      ["append", { item: "a" }],
    ]);
    expect(results).toMatchObject([
      { status: "success" },
      { error: expect.stringContaining("is there already") },
    ]);
  });

  test("rendering again with inline schemas changes nothing, and a new description or schema does", async () => {
    const { page } = await open("/");
    const changes = await page.evaluate(async () => {
      let count = 0;
      client.on("functions:change", () => count++);
      for (let tick = 1; tick <= 100; tick++) await set({ tick });
      return count;
    });
    expect(changes).toBe(0);

    const declared = () =>
      page.evaluate(() =>
        client
          .getRegisteredFunctions()
          .filter(({ name }) => /append/.test(name))
          .sort((a, b) => a.name.localeCompare(b.name)),
      );
    await set(page, { description: "Adds one" });
    expect((await declared())[0].description).toBe("Adds one");
    await set(page, { longest: 3 });
    expect(
      (await declared()).map(({ parameters }) => parameters.properties.item.maxLength),
    ).toEqual([3, 3]);
  });

  test("functions and context come with a component and go with it", async () => {
    const { page, names, play } = await open("/");
    const all = ["append", "list.appendLater", "navigateToPage", "setPageState", "shared", "tile"];
    expect((await names()).sort()).toEqual(all);
    await set(page, { list: false });
    expect((await names()).sort()).toEqual(["navigateToPage", "shared"]);
    expect(JSON.stringify((await play()).messages)).not.toMatch(/items|page-state/);
    await set(page, { list: true });
    expect((await names()).sort()).toEqual(all);
  });

  test("a function that a later component hides comes back when that one goes", async () => {
    const { page } = await open("/");
    const result = () =>
      page.evaluate(async () => (await client.callFunction("tile", { wait: 0 })).result);
    await set(page, { dialog: true });
    expect(await result()).toBe("dialog");
    await set(page, { dialog: false });
    expect(await result()).toBe(0);
  });

  test("one call sets the controls of several components, and no setter undoes another", async () => {
    const { page, play } = await open("/");
    await set(page, { dialog: true });
    const patch = { sort: "date", size: 50, title: "T", body: "B" };
    const { results } = await play([["setPageState", patch]]);
    expect(results[0].pageUpdate).toContain(JSON.stringify(patch));
  });

  test("the step after a navigation can call a lazy route's function", async () => {
    const { play } = await open("/");
    const { results } = await play([["navigateToPage", { page: "reports" }]], [["report"]]);
    expect(results).toMatchObject([{ result: "the report" }]);
  });

  test("a reload in mid-turn hydrates cleanly, and goes on once the lazy route has registered", async () => {
    const { page } = await open("/#/reports");
    await page.waitForSelector("h1");
    await send(page, [["tile", { wait: true }], ["report"]]);
    await page.waitForFunction(() => window.finish);
    await page.reload();
    await text(page, "#answer").toBe("Finished: unknown,success");
    expect(await clients(page)).toBe(1);
  });

  test("a remount hands the turn to one new client, and an unmount leaves none", async () => {
    const { page } = await open("/");
    expect(await clients(page)).toBe(1);
    await send(page, [["shared"]], [["append", { item: "a" }]]);
    await text(page, "#status").toBe("awaiting-approval");
    await page.evaluate(() => {
      window.first = client;
      return remount();
    });
    await page.waitForFunction(() => client !== first && client.getSnapshot().approvals[0]);
    await page.click("text=Yes");
    await text(page, "#answer").toBe("Finished: success");
    expect(await page.textContent("#items")).toBe("a");
    expect(await clients(page)).toBe(1);
    await page.evaluate(() => unmount());
    expect(await clients(page)).toBe(0);
  });

  test("the app's own client is used, and outlives the provider without its functions", async () => {
    const { page, play, names } = await open("/given");
    await play(appends("append"));
    expect(await page.evaluate(() => client === given)).toBe(true);
    expect(await page.textContent("#items")).toBe("a,b,c");
    await page.evaluate(() => unmount());
    expect(await names()).toEqual([]);
    expect((await play([["append"]])).results).toMatchObject([{ code: "unknown_function" }]);
  });

  test("the app and the user both open and close the chat, whose children fill its slots", async () => {
    const { page } = await open("/");
    await set(page, { chat: true, floats: true, open: true });
    await page.getByText("Open: true").waitFor();
    await page.getByRole("button", { name: "Close" }).click();
    await text(page, "[slot=footer]").toBe("Open: false");
    await set(page, { open: true });
    await page.getByText("Open: true").waitFor();
  });

  test("a registry runs its calls on the live client", async () => {
    const { page } = await open("/");
    const result = page.evaluate(() => registry.execute("shared"));
    await page.click("text=Yes");
    expect(await result).toBe("ran");
  });

  test("useChat sends, approves under the current policy, draws cards and shows a failure", async () => {
    const { page } = await open("/");
    await set(page, { held: "tile" });
    await page.fill("input", plan([["tile"]]));
    await page.press("input", "Enter");
    await page.click("text=Yes");
    await text(page, "#answer").toBe("Finished: success");
    expect(await page.textContent(".tile")).toBe("dark success 0");
    await page.fill("input", "The scripted model throws on this.");
    await page.press("input", "Enter");
    await text(page, "#status").toBe("failed");
    expect(model.requests.at(-1).userText).toContain("throws");
  });

  test("renderCall draws nothing for a call that is still being written", async () => {
    const { page } = await open("/");
    await send(page, "tile");
    await page.waitForFunction(
      () => client.getSnapshot().messages[1]?.parts[0]?.call.status === "streaming",
    );
    await text(page, "#status").toBe("working");
    await page.evaluate(() => new Promise(requestAnimationFrame));
    expect(await page.locator(".tile").count()).toBe(0);
    await page.evaluate(() => client.stop());
  });

  test("a page with only hooks loads no element, and AgentChat loads it and follows its props", async () => {
    const { page, play } = await open("/");
    await play(appends("append"));
    expect(
      await page.evaluate(() => Boolean(customElements.get("rtc-agent") || window.litHtmlVersions)),
    ).toBe(false);
    await page.evaluate(() => client.newConversation());
    await set(page, { chat: true, description: "Hello" });
    await page.getByText("Hello").waitFor();
    await set(page, { description: "Welcome back" });
    await page.getByText("Welcome back").waitFor();
    expect(await page.evaluate(() => document.querySelector("rtc-agent").client === client)).toBe(
      true,
    );
    expect(await clients(page)).toBe(1);
  });

  test("a card has the app's context, keeps its state, outlives its function and is cleaned up", async () => {
    const { page, play } = await open("/chat");
    await send(page, [
      ["tile", { wait: true }],
      ["tile", { plain: true }],
    ]);
    await text(page, ".tile").toBe("dark running 0");
    await page.click(".tile");
    await page.evaluate(() => finish());
    await text(page, ".tile").toBe("dark success 1");
    await play([["append", { item: "a" }]]);
    await text(page, "rtc-agent > div i").toBe("1 items");
    expect(await page.locator("rtc-agent > [slot^=call]").count()).toBe(1);

    await set(page, { list: false });
    await play();
    await page.getByText("Finished:").nth(2).waitFor();
    await page.click(".tile");
    await text(page, ".tile").toBe("dark success 2");

    await page.evaluate(() => client.newConversation());
    await expect.poll(() => page.evaluate(() => window.liveCards)).toBe(0);
  });

  test("the chat comes though its first download fails", async () => {
    const before = (page) => page.route("**/define-*.js", (route) => route.abort(), { times: 1 });
    const { page, problems } = await open("/chat", { before });
    await page.locator("pagehand-panel").waitFor({ state: "attached" });
    expect(problems.splice(0).join()).toContain("Failed to fetch");
  });

  test("a card that throws is reported, and the app and the other cards carry on", async () => {
    const { page, play, problems } = await open("/chat");
    await play([["tile", { broken: true }], ["tile"], ["append", { item: "a" }]]);
    await text(page, ".tile").toBe("dark success 0");
    expect(await page.textContent("#items")).toBe("a");
    expect(problems.splice(0).join()).toContain("A broken card");
  });
});
