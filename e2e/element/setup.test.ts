import { call } from "pagehand/testing";
import { describe, expect, it } from "vitest";
import { gate, setUpChats } from "./chat.js";

const openChat = setUpChats();

const PING = `{ name: "ping", description: "Ping", handler: () => "pong" }`;
const callPing = ({ step, results }) => (step ? `Got ${results[0].result}.` : call("ping"));
const names = `document.querySelector("rtc-agent").client.getRegisteredFunctions().map(({ name }) => name)`;

describe("agentConfig", () => {
  it("takes Zod schemas and a persona, with no CSP violation", async () => {
    const { say, sees, model, problems } = await openChat({
      replies: [call("order.create", { id: "A1" }), ({ results }) => `Made ${results[0].result}.`],
      imports: `import { z, withMeta } from "pagehand/element";`,
      script: `agent.agentConfig = { name: "Shop", persona: "Speak like a grocer.", groups: [{
        name: "order", functions: [{ name: "create", description: "Create an order",
          zodSchema: z.object({ id: withMeta(z.string(), { example: "P1" }), count: z.number().default(2) }),
          handler: ({ id, count }) => count + " of " + id }] }] };`,
    });
    await say("Order");
    await sees("Made 2 of A1.");
    expect(JSON.stringify(model.requests[0])).toContain("Speak like a grocer.");
    expect(problems).toEqual([]);
  });

  it("counts when it is set before the tag is defined", async () => {
    const { say, sees } = await openChat({
      replies: callPing,
      html: "<rtc-agent inline></rtc-agent>",
      imports: "",
      script: `agent.agentConfig = { name: "App", functions: [${PING}] };
        agent.serverUrl = "SERVER";
        agent.strings = { welcome: "Set early" };
        await import("pagehand/element");`,
    });
    await sees("Set early");
    await say("Ping");
    await sees("Got pong.");
  });

  it("replaces the last one, unless the new one is bad", async () => {
    const { page } = await openChat({
      script: `agent.agentConfig = { name: "App", functions: [${PING}] };`,
    });
    const configure = (name) =>
      page.evaluate(`void (document.querySelector("rtc-agent").agentConfig =
        { name: "App", functions: [{ ...${PING}, name: "${name}" }] })`);
    await configure("second");
    await expect(configure("no spaces")).rejects.toThrow("no spaces");
    expect(await page.evaluate(names)).toEqual(["second"]);
    expect(
      await page.evaluate(`document.querySelector("rtc-agent").agentConfig.functions[0].name`),
    ).toBe("second");
  });
});

describe("registry and client", () => {
  it("can be used at once, and keep their registrations when server-url comes later", async () => {
    const { page, say, sees } = await openChat({
      replies: callPing,
      html: "",
      script: `const made = document.createElement("rtc-agent");
        const { client } = made;
        made.registry.register({ ...${PING}, name: "fromRegistry" });
        client.registerFunction("ping", () => "pong", { description: "Ping" });
        client.registerFunction("removed", () => {}, { description: "Removed" });
        client.unregisterFunction("removed");
        const undo = client.registerFunction("undone", () => {}, { description: "Undone" });
        client.on("message:complete", ({ content }) => { document.title = content; });
        made.inline = true;
        document.body.append(made);
        made.setAttribute("server-url", "SERVER");
        client.getSnapshot();
        undo();
        window.isSame = made.client === client && client instanceof pagehand.AgentClient;`,
    });
    await say("Ping");
    await sees("Got pong.");
    await expect.poll(() => page.title()).toBe("Got pong.");
    expect(await page.evaluate(`${names}.sort()`)).toEqual(["fromRegistry", "ping"]);
    expect(await page.evaluate("isSame")).toBe(true);
  });

  it.each([0, 600])(
    "gives the stored turn to an app's client that comes after %i ms",
    async (ms) => {
      const { page, say, sees } = await openChat({
        replies: [call("leave"), call("ping"), ({ results }) => `Got ${results[0].result}.`],
        script: `agent.agentConfig = { name: "App", functions: [${PING}] };
        agent.client.getSnapshot();
        await new Promise((resolve) => setTimeout(resolve, location.pathname === "/" ? 600 : ${ms}));
        agent.client = new pagehand.AgentClient({ baseUrl: "SERVER" });
        agent.client.registerFunction("leave", () => { location.href = "/next"; }, { description: "Leave" });
        document.title = "Ready";`,
      });
      await expect.poll(() => page.title()).toBe("Ready");
      await say("Go");
      await sees("Got pong.");
      expect(page.url()).toContain("/next");
    },
  );

  it("takes its functions off an app's client when it leaves the page", async () => {
    const { page } = await openChat({
      script: `window.client = agent.client = new pagehand.AgentClient({ baseUrl: "SERVER" });
        agent.agentConfig = { name: "App", functions: [${PING}] };
        window.agent = agent;`,
    });
    const count = () => page.evaluate("client.getRegisteredFunctions().length");
    await page.evaluate("agent.remove()");
    expect(await count()).toBe(0);
    await page.evaluate("document.body.append(agent)");
    expect(await count()).toBe(1);
  });

  it("names a bad server-url in the panel", async () => {
    const { part } = await openChat({
      html: `<rtc-agent server-url="localhost:3000" open></rtc-agent>`,
    });
    expect(await part("error").textContent()).toContain(`not "localhost:3000"`);
  });

  it("offers the scenarios of scenarios-url", async () => {
    const { say, sees } = await openChat({
      replies: [
        call("read_docs", { path: "/scenarios/refund.md" }),
        ({ results }) =>
          JSON.stringify(results).includes("Ask for the receipt") ? "Read." : "No.",
      ],
      html: `<rtc-agent server-url="SERVER" scenarios-url="/flows" open></rtc-agent>`,
      files: {
        "/flows/manifest.json": `{ "scenarios": [{ "file": "refund.md" }] }`,
        "/flows/refund.md": "# Refund\nAsk for the receipt.",
      },
    });
    await say("Refund");
    await sees("Read.");
  });
});

describe("in the page", () => {
  it("finishes a turn while it is moved, and while it is out of the page", async () => {
    const { page, say, sees } = await openChat({
      replies: callPing,
      script: `window.agent = agent;
        agent.agentConfig = { name: "App", functions: [{ ...${PING}, async handler() {
          document.body.append(agent);
          agent.remove();
          await new Promise((resolve) => setTimeout(resolve, 100));
          document.querySelector("main").append(agent);
          return "pong";
        } }] };`,
    });
    await say("Ping");
    await sees("Got pong.");
    expect(await page.locator("[part=call]").getAttribute("data-status")).toBe("success");
  });

  it("hands its turn to the element that replaces it", async () => {
    const reply = gate();
    const { page, say, sees, model } = await openChat({
      replies: () => reply.opened.then(() => "Still here."),
    });
    await say("Hello");
    await expect.poll(() => model.requests.length).toBe(1);
    await page.evaluate(`document.querySelector("rtc-agent").replaceWith(
      document.querySelector("rtc-agent").cloneNode())`);
    reply.open();
    await sees("Still here.");
    expect(model.requests).toHaveLength(1);
  });

  it("keeps two elements apart, across a reload too", async () => {
    const { page } = await openChat({
      replies: ({ userText }) => `Echo ${userText}`,
      html: `<rtc-agent id="a" server-url="SERVER" inline></rtc-agent><rtc-agent id="b" server-url="SERVER" inline></rtc-agent>`,
    });
    for (const id of ["b", "a"]) {
      await page.locator(`#${id} textarea`).fill(id);
      await page.keyboard.press("Enter");
      await page.getByText(`Echo ${id}`).waitFor();
      await page.locator(`#${id} textarea`).fill(`Draft ${id}`);
    }
    await page.reload();
    for (const id of ["a", "b"]) {
      await expect
        .poll(() => page.locator(`#${id} .markdown`).allTextContents())
        .toEqual([`Echo ${id}`]);
      await expect.poll(() => page.locator(`#${id} textarea`).inputValue()).toBe(`Draft ${id}`);
    }
  });

  it("can be imported during server rendering", async () => {
    const { AgentClient, z, withMeta } = await import("pagehand/element");
    expect(withMeta(z.string(), { example: "a" }).parse("b")).toBe("b");
    expect(new AgentClient({ baseUrl: "/agent" }).getSnapshot().status).toBe("idle");
    // Lit gives a server a stand-in for `customElements`, and for nothing else of the DOM.
    expect(customElements.get("rtc-agent")).toBeUndefined();
    expect([globalThis.document, globalThis.window, globalThis.HTMLElement]).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  });
});
