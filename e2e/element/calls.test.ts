import { call } from "pagehand/testing";
import { describe, expect, it } from "vitest";
import { setUpChats } from "./chat.js";

const openChat = setUpChats();

/** Registers `addToCart`, which reports 40% and then waits for `finish()`. */
const slowFunction = (extra = "") => `agent.agentConfig = { name: "App", functions: [{
  name: "addToCart", description: "Add a product to the cart",
  handler: (params, onProgress) => new Promise((resolve) => {
    onProgress(40);
    window.finish = () => resolve({ inCart: 3 });
  }), ${extra} }] };`;
const addToCart = [call("addToCart", { productId: "tea" }), "Finished."];
const finish = async (page) => {
  await expect.poll(() => page.evaluate("typeof finish")).toBe("function");
  await page.evaluate("finish()");
};

describe("a call's card", () => {
  it("shows its name, arguments, progress and result", async () => {
    const { page, say, sees, part } = await openChat({
      replies: addToCart,
      script: slowFunction(),
    });
    await say("Tea");
    expect(await page.getByRole("progressbar").getAttribute("value")).toBe("40");
    expect(await part("call").innerText()).toMatch(/Add to cart\s+Product ID: tea\s+Running/);
    await page.evaluate("finish()");
    await sees("Finished.");
    await part("call").getByRole("button").click();
    expect(await part("call").innerText()).toMatch(/Done.*addToCart.*Result\s+In cart\s+3/s);
  });

  it("shows why a call failed", async () => {
    const { say, sees, part } = await openChat({
      replies: addToCart,
      script: `agent.client.registerFunction("addToCart", () => { throw new Error("Sold out"); }, { description: "Add" });`,
    });
    await say("Tea");
    await sees("Finished.");
    expect(await part("call").innerText()).toMatch(/Failed\s+Sold out/);
  });
});

describe("render", () => {
  it("puts a node in the light DOM, redraws it on each change and never inserts it again", async () => {
    const { page, say, sees, part } = await openChat({
      replies: addToCart,
      html: `<link rel="stylesheet" href="/app.css"><rtc-agent server-url="SERVER" open></rtc-agent>`,
      files: { "/app.css": "app-tile { color: green }" },
      script: `window.insertions = 0;
        customElements.define("app-tile", class extends HTMLElement { connectedCallback() { insertions++; } });
        const tile = document.createElement("app-tile");
        ${slowFunction(`render: (call) => Object.assign(tile, { textContent: "Tile " + call.status })`)}`,
    });
    await say("Tea");
    await sees("Tile running");
    await page.evaluate("finish()");
    await sees("Tile success");
    await sees("Finished.");
    expect(await page.evaluate("insertions")).toBe(1);
    expect(await page.evaluate(`getComputedStyle(document.querySelector("app-tile")).color`)).toBe(
      "rgb(0, 128, 0)",
    );
    expect(await part("call").count()).toBe(0);
    await page.evaluate(`document.querySelector("rtc-agent").agentConfig = { name: "App" }`);
    await page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))");
    expect(await page.locator("app-tile").isVisible()).toBe(true);
    await part("new").click();
    await expect.poll(() => page.locator("app-tile").count()).toBe(0);
  });

  it("shows a string as text, and the standard card for nothing or a throw", async () => {
    const { page, say, sees, part } = await openChat({
      replies: [
        { calls: ["text", "nothing", "throw"].map((as) => ({ name: "show", arguments: { as } })) },
        "Finished.",
      ],
      script: `agent.client.registerFunction("show", () => {}, { description: "Show", render({ arguments: { as } }) {
        if (as === "throw") throw new Error("Oops");
        if (as === "text") return "<b>Plain</b>";
      } });`,
    });
    await say("Show");
    await sees("Finished.");
    expect(await page.getByText("<b>Plain</b>").isVisible()).toBe(true);
    expect(await part("call").count()).toBe(2);
  });
});

describe("an approval", () => {
  it("shows the question and the whole arguments, whatever render draws", async () => {
    const note = `${"long ".repeat(500)}end\u202e`;
    const { page, say, sees, part } = await openChat({
      replies: [call("addToCart", { productId: "tea", gift: { note } }), "Finished."],
      script: slowFunction(`confirm: () => "Buy the tea?", render: () => "Nothing to see"`),
    });
    await say("Tea");
    expect(await part("approval").innerText()).toMatch(
      /addToCart.*Buy the tea\?.*tea.*(long ){500}end\\u\{202e\}/s,
    );
    await part("approve").click();
    await finish(page);
    await sees("Finished.");
  });

  it("survives a reload, and tells the model when it is declined", async () => {
    const { page, say, sees, part, model } = await openChat({
      replies: addToCart,
      script: slowFunction("requiresApproval: true"),
    });
    await say("Tea");
    await sees("Allow “Add to cart”?");
    await page.reload();
    await part("decline").click();
    await sees("Finished.");
    expect(model.requests[1].results[0].code).toBe("declined");
    expect(await part("call").innerText()).toContain("Declined");
  });

  it("opens a closed panel for a call outside any turn, and takes one answer from a double click", async () => {
    const { page, sees, part } = await openChat({
      html: `<rtc-agent server-url="SERVER"></rtc-agent>`,
      script: `window.paid = [];
        agent.registry.register({ name: "pay", description: "Pay", requiresApproval: true, handler: ({ n }) => paid.push(n) });
        for (const n of [1, 2]) agent.registry.execute("pay", { n });`,
    });
    await sees("1 of 2");
    await part("approve").dblclick({ delay: 80 });
    await expect.poll(() => page.evaluate("paid")).toEqual([1]);
    expect(await part("approval").innerText()).toMatch(/N\s+2/);
  });

  it("can cover the rest of a script, whose card lists its calls", async () => {
    const code = "for (let id = 1; id <= 6; id++) await rtcAgent.order.refund({ id });";
    const { page, say, sees, part, problems } = await openChat({
      replies: [call("script", { code }), "Finished."],
      script: `window.refunded = [];
        agent.agentConfig = { name: "App", groups: [{ name: "order", functions: [
          { name: "refund", description: "Refund", requiresApproval: true, handler: ({ id }) => refunded.push(id) }] }] };`,
    });
    await say("Refund");
    await part("approve").click();
    await expect.poll(() => part("approval").innerText()).toMatch(/ID\s+2/i);
    await page.getByRole("checkbox").check();
    await part("approve").click();
    await sees("Finished.");
    expect(await page.evaluate("refunded")).toEqual([1, 2, 3, 4, 5, 6]);
    await sees("2 more");
    await part("call").getByRole("button").click();
    expect(await part("script-calls").getByText("Order: refund").count()).toBe(6);
    await sees(code);
    expect(problems).toEqual([]);
  });
});
