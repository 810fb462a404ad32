import { call } from "pagehand/testing";
import { describe, expect, it } from "vitest";
import { focused, gate, middleOf, PHONE, setUpChats } from "./chat.js";

const openChat = setUpChats();

describe("beside a modal dialog of the page", () => {
  const withDialog = (attributes, replies) => ({
    replies,
    html: `<dialog id="address"><input aria-label="Street"></dialog><rtc-agent server-url="SERVER" ${attributes}></rtc-agent>`,
    script: `agent.agentConfig = { name: "App", functions: [
      { name: "edit", description: "Edit", handler: () => address.showModal() },
      { name: "pay", description: "Pay", requiresApproval: true, handler: () => "paid" }] };`,
  });
  const editAndPay = [call("edit"), call("pay"), ({ results }) => `It is ${results[0].result}.`];
  async function typeInDialog(page) {
    await page.getByLabel("Street").click();
    await page.keyboard.type("Elm");
    expect(await page.getByLabel("Street").inputValue()).toBe("Elm");
  }

  it.each([
    ["floating", "open", {}],
    ["inline", "inline", {}],
    ["on a phone", "open", PHONE],
  ])("takes an approval, and then gives way (%s)", async (_, attributes, context) => {
    const { page, say, sees, part } = await openChat({
      ...withDialog(attributes, editAndPay),
      context,
    });
    await say("Pay");
    await part("approve").click();
    await sees("It is paid.");
    await typeInDialog(page);
  });

  it("lets the user put an approval aside, and come back to it", async () => {
    const { page, say, sees, part } = await openChat(withDialog("open", editAndPay));
    await say("Pay");
    await part("approve").click({ trial: true });
    await page.mouse.click(5, 5);
    await typeInDialog(page);
    await page.mouse.click(...(await middleOf(part("approve"))));
    await sees("It is paid.");
  });

  it("can be stopped and written in", async () => {
    const { page, say, sees, part, input, model } = await openChat(
      withDialog("open", [call("edit"), () => gate().opened]),
    );
    await say("Edit");
    await expect.poll(() => model.requests.length).toBe(2);
    await typeInDialog(page);
    await expect.poll(() => part("stop").isEnabled()).toBe(true);
    await page.mouse.click(...(await middleOf(part("stop"))));
    await sees("Stopped");
    await page.keyboard.type("Never mind");
    expect(await input.inputValue()).toBe("Never mind");
  });
});

it("can be written in beside a modal that traps the focus by script", async () => {
  const { page, input } = await openChat({
    html: `<div id="modal" role="dialog"><input id="street" aria-label="Street"></div>
      <rtc-agent server-url="SERVER" open></rtc-agent>`,
    script: `const trap = (node) => node && !modal.contains(node) && street.focus();
      document.addEventListener("focusin", ({ target }) => trap(target), true);
      document.addEventListener("focusout", ({ relatedTarget }) => trap(relatedTarget));
      document.addEventListener("pointerdown", ({ target }) => modal.contains(target) || modal.remove());
      street.focus();`,
  });
  await page.waitForLoadState("networkidle");
  await input.click();
  await page.keyboard.type("hello");
  await page.getByLabel("Street").click();
  await page.keyboard.type("Elm");
  expect(await input.inputValue()).toBe("hello");
  expect(await page.getByLabel("Street").inputValue()).toBe("Elm");
});

describe("in the page's layout", () => {
  const styled = (css) => ({
    html: `<link rel="stylesheet" href="/app.css"><div id="box"><rtc-agent server-url="SERVER"></rtc-agent></div><div id="cover"></div>`,
    files: { "/app.css": `#cover { position: fixed; inset: 0; z-index: 2147483647 } ${css}` },
  });

  it("isn't clipped by an ancestor or covered by an overlay", async () => {
    const { page, part, say, sees } = await openChat(
      styled("#box { transform: scale(1); overflow: hidden; height: 9px; pointer-events: none }"),
    );
    await part("launcher").click();
    await say("Hi");
    await sees("Hello.");
    const { width, height } = page.viewportSize();
    await expect
      .poll(() => part("panel").boundingBox())
      .toEqual({ x: width - 428, y: height - 700, width: 408, height: 680 });
  });

  it("stays in the layer that the page gives it", async () => {
    const { page, part } = await openChat(styled(":root { --rtc-z-index: 5 }"));
    const spot = await middleOf(part("launcher"));
    expect(await page.evaluate(([x, y]) => document.elementFromPoint(x, y).id, spot)).toBe("cover");
  });
});

it("keeps what is typed in it from the page's shortcuts, but not what is typed in a slot", async () => {
  const { page, input, part } = await openChat({
    html: `<rtc-agent server-url="SERVER" open><input slot="footer" aria-label="Own"></rtc-agent>`,
    script: `window.heard = [];
      for (const type of ["keydown", "keyup", "cut", "paste"]) addEventListener(type, (event) => {
        heard.push(type + " " + event.key);
        event.preventDefault();
      });`,
  });
  await input.click();
  await page.keyboard.type("a/bc");
  for (const key of ["Backspace", "Home", "Delete", "Control+a", "Control+x", "Control+v"])
    await page.keyboard.press(key);
  expect(await input.inputValue()).toBe("/b");
  await part("new").press("j");
  await page.getByLabel("Own").press("k");
  expect(await page.evaluate("heard")).toEqual(["keydown k", "keyup k"]);
});

describe("on a phone", () => {
  const tile = (
    onclick,
  ) => `agent.registry.register({ name: "show", description: "Show", handler() {},
    render: () => Object.assign(document.createElement("button"), { textContent: "Teapot", onclick() { ${onclick} } }) });`;
  const start = async (script) => {
    const chat = await openChat({
      context: PHONE,
      replies: [call("show"), "See [the page](/next) or [elsewhere](mailto:a@example.com)."],
      script,
    });
    await chat.say("Show");
    await chat.sees("elsewhere");
    return chat;
  };

  it.each([
    ["a link", "the page", ""],
    ["a tile that loads a page", "Teapot", `location.href = "/next"`],
    ["a tile that uses a router", "Teapot", `history.pushState(null, "", "/next")`],
  ])("gets out of the way of %s", async (_, text, onclick) => {
    const { page, part, sees } = await start(tile(onclick));
    await page.getByText(text).tap();
    await page.waitForURL("**/next");
    await part("launcher").tap();
    await sees("elsewhere");
  });

  it("stays for a tile that leads nowhere", async () => {
    const { page, part } = await start(tile(`this.textContent = "Added"`));
    await page.clock.install();
    await page.getByText("Teapot").tap();
    await page.clock.runFor(5_000);
    await page.getByText("Added").waitFor();
    expect(await part("panel").isVisible()).toBe(true);
  });

  it("lets Tab reach nothing behind it", async () => {
    const { page, input } = await openChat({
      context: PHONE,
      html: `<button>Behind</button><rtc-agent server-url="SERVER" open></rtc-agent><button>Behind</button>`,
    });
    await input.waitFor();
    const reached = [];
    for (let presses = 0; presses < 6; presses++) {
      await page.keyboard.press("Tab");
      reached.push(await focused(page));
    }
    expect(reached).toEqual([
      "New chat",
      "History",
      "Close",
      "Attach files",
      "Message",
      "New chat",
    ]);
  });
});

describe("the focus", () => {
  it("stays in the chat when the agent loads another page", async () => {
    const { page, say, sees, input } = await openChat({
      replies: [call("leave"), "Arrived."],
      script: `agent.client.registerFunction("leave", () => { location.href = "/next"; }, { description: "Leave" });`,
    });
    await say("Go");
    await sees("Arrived.");
    await page.keyboard.type("Thanks");
    expect(await input.inputValue()).toBe("Thanks");
  });

  it("isn't taken on a page that the user went to from outside the chat", async () => {
    const { page, say, sees } = await openChat({
      html: `<a href="/next">Onward</a><rtc-agent server-url="SERVER" open></rtc-agent>`,
    });
    await say("Hi");
    await sees("Hello.");
    await page.getByText("Onward").click();
    await page.waitForURL("**/next");
    await sees("Hello.");
    expect(await focused(page)).toBe(null);
  });

  it("goes to the composer when Stop goes away", async () => {
    const reply = gate();
    const { page, say, sees, part } = await openChat({
      replies: () => reply.opened.then(() => "Finished."),
    });
    await say("Hi");
    await part("stop").focus();
    reply.open();
    await sees("Finished.");
    await expect.poll(() => focused(page)).toBe("Message");
  });

  it("stays in the chat when the element is moved", async () => {
    const { page, input } = await openChat();
    await input.click();
    await page.evaluate(`document.body.append(document.querySelector("rtc-agent"))`);
    await expect.poll(() => focused(page)).toBe("Message");
  });
});
