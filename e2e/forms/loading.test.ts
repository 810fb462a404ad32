import { expect, test } from "vitest";
import { gate } from "../element/chat.js";
import { inSteps, setUpFormPages } from "./form-page.js";

const open = setUpFormPages({
  react: `import { createRoot } from "react-dom/client";
    import { StrictMode } from "react";
    import { AgentClient } from "pagehand";
    import { AgentChat, AgentProvider } from "pagehand/react";
    window.client = new AgentClient({ baseUrl: document.body.dataset.server });
    const root = createRoot(document.querySelector("main"));
    window.setForms = (forms) =>
      root.render(<StrictMode><AgentProvider client={client}><AgentChat forms={forms} /></AgentProvider></StrictMode>);
    setForms(true);`,
  vue: `import { createApp, h, KeepAlive, ref } from "vue";
    import { AgentClient } from "pagehand";
    import { AgentChat, AgentProvider } from "pagehand/vue";
    window.client = new AgentClient({ baseUrl: document.body.dataset.server });
    const forms = ref(true);
    window.setForms = (isOn) => { forms.value = isOn; };
    const isShown = (window.isShown = ref(true));
    const chat = () => (isShown.value ? h(AgentChat, { forms: forms.value }) : null);
    createApp(() => h(KeepAlive, chat)).use(AgentProvider, { client }).mount("main");`,
});

const FORM = `<form toolname="note"><input name="text"></form>`;
const CHAT = `<rtc-agent server-url="SERVER" forms open></rtc-agent>`;
const FORMS_CODE = /register-forms/;
const toolNames = (request) => request.tools.map(({ name }) => name);

test("the attribute can come and go, and fetches nothing of page control", async () => {
  const fetched = [];
  const { page, functions } = await open(`${FORM}<rtc-agent server-url="SERVER"></rtc-agent>`, {
    use: ["element"],
    before: (page) => page.on("request", (request) => fetched.push(request.url())),
  });
  expect(await functions()).toEqual([]);
  expect(fetched.join()).not.toMatch(FORMS_CODE);
  await page.evaluate(() => agent.toggleAttribute("forms"));
  await expect.poll(functions).toHaveLength(1);
  await page.evaluate(() => agent.toggleAttribute("forms"));
  await expect.poll(functions).toEqual([]);
  expect(fetched.join()).not.toContain("register-page-control");
});

test.each(["react", "vue"])("AgentChat of %s takes it as a prop", async (use) => {
  const { page, functions } = await open(`${FORM}<main></main>`, { use: [use] });
  await expect.poll(functions).toHaveLength(1);
  await page.evaluate(() => setForms(false));
  await expect.poll(functions).toEqual([]);
});

test("a Vue AgentChat that KeepAlive has put aside offers no forms", async () => {
  const { page, functions } = await open(`${FORM}<main></main>`, { use: ["vue"] });
  const show = (value) => page.evaluate((value) => void Object.assign(isShown, { value }), value);
  await expect.poll(functions).toHaveLength(1);
  await show(false);
  await expect.poll(functions).toEqual([]);
  await show(true);
  await expect.poll(functions).toHaveLength(1);
});

/** Opens a page whose forms' code comes only when the test lets it. */
async function openHeld(html, options = {}) {
  let held = gate();
  const scene = await open(html, {
    use: ["element"],
    ...options,
    before: (page) =>
      page.route(FORMS_CODE, async (route) => {
        await held.opened;
        held = gate();
        await route.continue();
      }),
  });
  const release = async () => {
    // Long enough for a turn that doesn't wait to show itself.
    await new Promise((resolve) => setTimeout(resolve, 400));
    held.open();
  };
  return { ...scene, release };
}

test("a first message, and a call that the next page is to run, wait for the code", async () => {
  const calls = [{ name: "go" }, { name: "note", arguments: { text: "Hi" } }];
  const { page, model, send, release } = await openHeld(
    `<form toolname="go" action="/next" toolautosubmit></form>${FORM}${CHAT}`,
    {
      replies: ({ step }) => (step === 0 ? { calls } : "Finished."),
      routes: { "/next": FORM + CHAT },
    },
  );
  await send();
  await release();
  await page.waitForURL(/next/, { waitUntil: "domcontentloaded" });
  await release();
  await expect.poll(() => model.requests.length).toBe(2);
  expect(toolNames(model.requests[0])).toContain("go");
  expect(model.requests[1].results.map(({ status }) => status)).toEqual(["success", "success"]);
  expect(await page.inputValue("[name=text]")).toBe("Hi");
});

test("a turn goes on if the download fails", async () => {
  const { page, model, send } = await open(FORM + CHAT, {
    use: ["element"],
    replies: inSteps(),
    before: (page) => page.route(FORMS_CODE, (route) => route.abort()),
  });
  await send();
  await page.getByText("Finished.").first().waitFor();
  expect(toolNames(model.requests[0])).not.toContain("note");
});

test("a page with no build step gets registerForms from the server", async () => {
  const { page, functions } = await open(FORM, { use: [] });
  await page.evaluate(`(async (server) => {
    const { AgentClient } = await import(server + "/pagehand.js");
    const { registerForms } = await import(server + "/pagehand-page.js");
    registerForms((window.client = new AgentClient({ baseUrl: server })));
  })(document.body.dataset.server)`);
  expect(await functions()).toMatchObject([{ name: "note" }]);
});
