import { call } from "pagehand/testing";
import { describe, expect, it } from "vitest";
import { focused, gate, middleOf, PHONE, setUpChats } from "./chat.js";

const openChat = setUpChats();

const TWO_PAYMENTS = `window.paid = [];
  agent.registry.register({ name: "pay", description: "Pay", requiresApproval: true, handler: ({ n }) => paid.push(n) });
  for (const n of [1, 2]) agent.registry.execute("pay", { n });`;

/** Presses twice on one spot, and lets the chat redraw in between. */
async function doubleClick(page, locator) {
  await locator.click({ trial: true });
  await page.mouse.move(...(await middleOf(locator)));
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))");
  }
}

/** Stops the page's clock, so that two presses are close together however slow the machine is. */
async function stopTime(page) {
  await page.evaluate(`Object.defineProperty(Event.prototype, "timeStamp", { get: () => 0 })`);
}

const status = (page) =>
  page.evaluate(`document.querySelector("rtc-agent").client.getSnapshot().status`);

describe("a double click", () => {
  it("on Send doesn't stop the turn", async () => {
    const reply = gate();
    const { page, input, part, sees } = await openChat({
      replies: () => reply.opened.then(() => "Finished."),
    });
    await input.fill("Hi");
    await doubleClick(page, part("send"));
    expect(await status(page)).toBe("working");
    reply.open();
    await sees("Finished.");
  });

  it("on a suggestion sends it once", async () => {
    const { page, part, sees } = await openChat({
      html: `<rtc-agent server-url="SERVER" open suggestions="Apples"></rtc-agent>`,
    });
    await part("suggestion").dblclick();
    await sees("Hello.");
    await expect.poll(() => status(page)).toBe("idle");
    expect(await part("user-message").count()).toBe(1);
  });

  it("on the trash icon only asks", async () => {
    const { page, part, say, sees } = await openChat();
    await say("Keep me");
    await sees("Hello.");
    await part("history").click();
    await doubleClick(page, part("delete"));
    await page.getByRole("button", { name: "Cancel" }).click();
    await page.getByRole("button", { name: /^Keep me/ }).click();
    await sees("Hello.");
  });

  it("on the launcher doesn't send the draft that appears under it", async () => {
    const { page, part, input } = await openChat({ context: { reducedMotion: "reduce" } });
    await input.fill("Not yet");
    const spot = await middleOf(part("send"));
    await part("close").click();
    await page.mouse.move(...spot);
    for (const clickCount of [1, 2]) {
      await page.mouse.down({ clickCount });
      await page.mouse.up({ clickCount });
      await input.waitFor();
    }
    expect(await input.inputValue()).toBe("Not yet");
  });
});

describe("a second press", () => {
  it("of Enter on Approve doesn't send the draft", async () => {
    const { page, part, input, sees } = await openChat({ script: TWO_PAYMENTS });
    await sees("1 of 2");
    await input.fill("Not yet");
    await part("approve").click({ trial: true });
    await stopTime(page);
    await part("approve").press("Enter");
    await expect.poll(() => focused(page)).toBe("Message");
    await page.keyboard.press("Enter");
    expect(await input.inputValue()).toBe("Not yet");
    await expect.poll(() => page.evaluate("paid")).toEqual([1]);
  });

  it("of a finger doesn't approve the next card", async () => {
    const { page, part, sees } = await openChat({ script: TWO_PAYMENTS, context: PHONE });
    await sees("1 of 2");
    await stopTime(page);
    await part("approve").tap();
    await expect.poll(() => part("approval").innerText()).toMatch(/N\s+2/);
    await part("approve").tap();
    await part("decline").tap();
    await part("approval").waitFor({ state: "detached" });
    expect(await page.evaluate("paid")).toEqual([1]);
  });

  it("of a finger counts when something was typed since the first", async () => {
    const fields = { type: "object", properties: { name: { type: "string" } }, required: ["name"] };
    const { page, part, say, sees } = await openChat({
      replies: [call("ask_user", { question: "Who?", fields }), "Thanks."],
      context: PHONE,
    });
    await say("Ask");
    await stopTime(page);
    await part("answer").tap();
    await sees("This is needed.");
    await page.getByLabel("Name").fill("Ada");
    await part("answer").tap();
    await sees("Thanks.");
  });
});

it("takes no press on Approve in the instant that a card appears, or is asked again", async () => {
  const { page, say, sees, part } = await openChat({
    replies: [call("order"), "Finished."],
    script: `window.total = 10; window.ordered = []; window.early = 0;
      agent.registry.register({ name: "order", description: "Order",
        confirm: () => "Order for $" + total + "?", handler: () => ordered.push(total) });
      const pressed = new WeakSet();
      new MutationObserver(() => {
        const button = agent.shadowRoot.querySelector("[part=approve]");
        if (!button || pressed.has(button)) return;
        pressed.add(button);
        button.click();
        early++;
      }).observe(agent.shadowRoot, { childList: true, subtree: true });`,
  });
  await say("Order");
  await sees("Order for $10?");
  await page.evaluate("total = 334");
  await part("approve").click();
  await sees("Order for $334?");
  await sees("This has changed since you approved it.");
  await part("decline").click();
  await sees("Finished.");
  expect(await page.evaluate("[early, ordered]")).toEqual([2, []]);
});
