import { call } from "pagehand/testing";
import { describe, expect, it } from "vitest";
import { silentLogger } from "../support/agent.js";
import { gate, setUpChats } from "./chat.js";

const openChat = setUpChats();

const CART = `window.mugs = 0; agent.registry.register({ name: "addMug", description: "Add", handler: () => ++mugs });`;
const down = () => Promise.reject(new Error("Down"));
const server = { logger: silentLogger };

describe("a failed turn", () => {
  it("goes on from its last step, and its banner doesn't blame the call", async () => {
    const { page, say, sees, part, input } = await openChat({
      replies: [call("addMug"), down, "Added."],
      script: CART,
      server,
    });
    await say("A mug");
    expect(await part("error").innerText()).toMatch(
      /The assistant couldn't finish.*What was already done still stands/s,
    );
    expect(await part("call").innerText()).toContain("Done");
    await part("retry").click();
    await sees("Added.");
    expect(await page.evaluate("mugs")).toBe(1);
    expect(await part("user-message").count()).toBe(1);
    expect(await part("error").count()).toBe(0);
    expect(await input.inputValue()).toBe("");
  });

  it("keeps out of the composer a message that the server took", async () => {
    const { page, say, part, input } = await openChat({ replies: [call("addMug")], script: CART });
    const error = { type: "invalid_request_error", code: "body_too_large", message: "Too large" };
    const headers = { "access-control-allow-origin": "*" };
    await page.route("**/chat/v1/**", (route) =>
      route.request().postData()?.includes('"status":"success"')
        ? route.fulfill({ status: 413, json: { error }, headers })
        : route.continue(),
    );
    await say("A mug");
    expect(await part("error").innerText()).toContain("The assistant couldn't finish");
    expect(await input.inputValue()).toBe("");
  });

  it("is explained in the user's language, with the developer's message folded away", async () => {
    const { page, say, part, sees } = await openChat({ replies: [], server });
    await say("Hi");
    expect(await part("error").innerText()).not.toContain("scripted model");
    await page.evaluate(`document.documentElement.lang = "zh"`);
    await sees("助手未能完成");
    expect(await part("error").innerText()).not.toMatch(/[a-z]/i);
    await page.getByText("技术详情").click();
    expect(await part("error").innerText()).toContain("The scripted model has no reply");
  });
});

it("says that an answer was cut off", async () => {
  const { say, sees } = await openChat({ replies: [{ text: "Once upon", finish: "length" }] });
  await say("A story");
  await sees("This answer was cut off");
});

it("drops the notices about the connection once it is back", async () => {
  const { page, say, sees, part } = await openChat();
  await say("Hi");
  await sees("Hello.");
  await part("history").click();
  await part("conversation").waitFor();
  await part("back").click();
  await page.context().setOffline(true);
  await part("history").click();
  await sees("Check your connection.");
  await page.context().setOffline(false);
  await part("conversation").waitFor();
  await expect.poll(() => part("error").or(part("offline")).count()).toBe(0);
});

describe("a call's card", () => {
  it("tells a call that was stopped midway from one that never started", async () => {
    const { page, say, sees, part } = await openChat({
      replies: [{ calls: [{ name: "ship" }, { name: "addMug" }] }],
      script: `${CART} agent.registry.register({ name: "ship", description: "Ship",
        handler: (_, onProgress) => new Promise(() => onProgress(60)) });`,
    });
    await say("Ship");
    await page.getByRole("progressbar").waitFor();
    await part("stop").click();
    await sees("It didn't start.");
    const cards = () => part("call").allInnerTexts();
    const expected = [
      expect.stringMatching(/Stopped\s+It got to 60%, and may have taken effect/),
      expect.stringMatching(/Cancelled\s+It didn't start\.$/),
    ];
    await expect.poll(cards).toEqual(expected);
    await page.reload();
    await expect.poll(cards).toEqual(expected);
  });

  it("keeps what was written for the model or a developer inside", async () => {
    const { say, sees, part } = await openChat({
      replies: [{ calls: [{ name: "checkout" }, { name: "broken" }] }, "Sorry."],
      script: `agent.registry.register({ name: "broken", description: "Broken", handler: ({ cart }) => cart.items });`,
    });
    await say("Buy");
    await sees("Sorry.");
    expect(await part("call").allInnerTexts()).toEqual([
      expect.stringMatching(/Failed\s+This isn't available on this page\.$/),
      expect.stringMatching(/Failed\s+Something went wrong\.\s+It had started/),
    ]);
    await part("call").first().getByRole("button").click();
    await sees(`"checkout"`);
  });

  it("shows what a long script did without being opened", async () => {
    const code = `for (let id = 1; id <= 300; id++) {
      await rtcAgent.order.read({ id }); await rtcAgent.order.refund({ id }); }`;
    const { page, say, sees, part } = await openChat({
      replies: [call("script", { code }), "Sorry."],
      script: `agent.agentConfig = { name: "App", groups: [{ name: "order", functions: [
        { name: "read", description: "Read", readOnly: true, handler() {} },
        { name: "refund", description: "Refund", handler({ id }) { if (id === 250) throw new Error("Closed"); } }] }] };`,
    });
    await say("Refund");
    for (const isReloaded of [false, true]) {
      if (isReloaded) await page.reload();
      await sees("Sorry.");
      expect(await part("script-effects").innerText()).toMatch(
        /^Order: refund\s+249 done\s+1 possibly done$/,
      );
      expect(await part("script-calls").innerText()).toMatch(/ID: 250\s+Failed/);
    }
  });
});

describe("work that isn't here", () => {
  const PAY = `window.paid = 0;
    agent.registry.register({ name: "pay", description: "Pay", requiresApproval: true, handler: () => ++paid });`;

  it("shows another tab's approval, and continues here once that tab is closed", async () => {
    const { page, site, say, part } = await openChat({
      replies: [call("pay"), "Paid."],
      script: PAY,
    });
    await say("Pay");
    await part("approval").waitFor();
    const other = await page.context().newPage();
    await other.goto(site.url);
    await other.getByText("waiting for your approval in another tab").waitFor();
    expect(await other.locator("[part=approval]").count()).toBe(0);
    await page.close();
    await other.getByRole("button", { name: "Continue here" }).click();
    await other.getByRole("button", { name: "Approve", exact: true }).click();
    await other.getByText("Paid.").waitFor();
    expect(await other.evaluate("paid")).toBe(1);
    expect(await other.locator("[part=notice]").count()).toBe(0);
  });

  it("keeps an approval in its own conversation, and marks that in the history", async () => {
    const { page, say, sees, part } = await openChat({
      replies: ({ userText, step }) =>
        userText === "Pay" && !step ? call("pay") : `${userText} done.`,
      script: PAY,
    });
    await say("Pay");
    await part("approval").waitFor();
    await part("new").click();
    await sees("How can I help?");
    expect(await part("approval").count()).toBe(0);
    await say("Other");
    await sees("Other done.");
    await page.getByRole("button", { name: "History: another chat needs approval" }).click();
    await page.getByRole("button", { name: /^Pay\s*Needs approval/ }).click();
    await part("approve").click();
    await sees("Pay done.");
    await expect.poll(() => part("history").getAttribute("data-activity")).toBe(null);
  });

  it("says that the model is slow, until it answers", async () => {
    const reply = gate();
    const { page, say, sees, part, model } = await openChat({
      replies: () => reply.opened.then(() => "At last."),
    });
    await page.clock.install();
    await say("Hi");
    await expect.poll(() => model.requests.length).toBe(1);
    await part("assistant-message").waitFor();
    await page.clock.runFor(20_000);
    await sees("This is taking longer than usual");
    reply.open();
    await sees("At last.");
    await expect.poll(() => part("notice").count()).toBe(0);
  });
});
