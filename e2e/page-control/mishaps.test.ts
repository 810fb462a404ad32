// Forms and page actions, with a user who presses twice and a model that fails in mid-turn.
import { call } from "pagehand/testing";
import { expect, it } from "vitest";
import { gate, middleOf, PHONE, setUpChats } from "../element/chat.js";
import { silentLogger } from "../support/agent.js";

const openChat = setUpChats();

const CHAT = `<rtc-agent server-url="SERVER" forms page-control open></rtc-agent>`;
const read = call("readPage", {});
const down = () => Promise.reject(new Error("Down"));

/** Clicks the first element of the reading that the model has just got. */
const clickFirst = ({ results }) =>
  call("actOnPage", {
    actions: [{ action: "click", ref: /ref=(e\d+)/.exec(results[0].result)[1] }],
  });

async function enabledApprove(page) {
  return middleOf(page.locator("[part=approve]:not([aria-disabled])"));
}

/**
 * Makes the two presses of a double click, or of a double tap, with `between` in between. Their
 * times are given, so they count as one however long that takes.
 */
async function pressTwice(page, [x, y], between, { isTouch = false } = {}) {
  const session = await page.context().newCDPSession(page);
  const start = Date.now() / 1000;
  async function press(clickCount) {
    const timestamp = start + clickCount * 0.1;
    if (isTouch) {
      const send = (type, touchPoints) =>
        session.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp });
      await send("touchStart", [{ x, y }]);
      await send("touchEnd", []);
      return;
    }
    for (const type of ["mousePressed", "mouseReleased"]) {
      const event = { type, x, y, button: "left", clickCount, timestamp };
      await session.send("Input.dispatchMouseEvent", event);
    }
  }
  await press(1);
  await between();
  await press(2);
}

it("a double click on a form's approval submits it once, and doesn't approve the next", async () => {
  const order = { name: "order", arguments: { item: "tea" } };
  const { page, say, sees, part } = await openChat({
    html: `<form toolname="order" toolautosubmit data-agent="confirm"><input name="item"></form>${CHAT}`,
    script: `window.orders = 0; document.forms[0].onsubmit = (event) => {
      event.preventDefault();
      event.respondWith(++orders);
    };`,
    replies: [{ calls: [order, order] }, "One it is."],
  });
  await say("Order");
  await pressTwice(page, await enabledApprove(page), async () => {
    await page.waitForFunction(() => orders === 1);
    await enabledApprove(page);
  });
  await part("decline").click();
  await sees("One it is.");
  expect(await page.evaluate("orders")).toBe(1);
});

it("the second click on an action's approval doesn't close the menu that the action opened", async () => {
  const [acted, pressed] = [gate(), gate()];
  const { page, say } = await openChat({
    html: `<button id="more">More</button><button id="item" hidden>Remove</button>${CHAT}`,
    script: `window.clicks = 0;
      more.onclick = () => { clicks++; item.hidden = false; item.focus(); };
      item.onblur = () => { item.hidden = true; };`,
    replies: [
      read,
      clickFirst,
      async () => {
        acted.open();
        // At the end of the turn, the chat takes the focus back.
        await pressed.opened;
        return "It is open.";
      },
    ],
  });
  await say("Open it");
  await pressTwice(page, await enabledApprove(page), () => acted.opened);
  expect(await page.evaluate("[clicks, item.hidden]")).toEqual([1, false]);
  pressed.open();
});

it("a press in the chat doesn't let an action go on to what is under confirm", async () => {
  const { page, say, sees, part, model } = await openChat({
    html: `<button id="next">Next</button><button id="pay" data-agent="confirm">Pay</button>${CHAT}`,
    // The request keeps the action open until the user has pressed.
    script: `window.paid = false;
      pay.onclick = () => { paid = true; };
      next.onclick = () => {
        const ended = new AbortController();
        fetch("/held", ended).catch(() => {});
        addEventListener("pointerup", ({ isTrusted }) => {
          if (isTrusted) { pay.click(); ended.abort(); }
        }, true);
      };`,
    replies: [read, clickFirst, "Held back."],
  });
  await page.route("**/held", () => {});
  await say("Go on");
  const held = page.waitForRequest("**/held");
  await part("approve").click();
  await held;
  await part("user-message").click();
  await sees("Held back.");
  expect(await page.evaluate("paid")).toBe(false);
  expect(model.requests[2].results[0].error).toContain("needs an approval of its own");
});

it("on a phone the chat uncovers a filled-in form, which a double tap on Approve doesn't submit", async () => {
  const { page, say, part } = await openChat({
    // Its middle is below the screen, and its button is wherever the second tap lands.
    html: `<form toolname="write" data-agent="confirm"><input name="text"><button>Send</button></form>${CHAT}`,
    script: `window.sent = 0;
      const [form] = document.forms;
      form.onsubmit = (event) => { event.preventDefault(); sent++; };
      Object.assign(form.querySelector("button").style, { width: "100%", height: "3000px" });`,
    context: PHONE,
    replies: [call("write", { text: "Hi" }), "Press Send."],
  });
  await say("Write");
  const place = await enabledApprove(page);
  await pressTwice(page, place, () => part("launcher").waitFor(), { isTouch: true });
  expect(await page.locator("[name=text]").inputValue()).toBe("Hi");
  await page.getByRole("button", { name: "Send", exact: true }).tap({ position: { x: 9, y: 99 } });
  await page.waitForFunction(() => sent > 0);
  expect(await page.evaluate("sent")).toBe(1);
});

it.each([
  ["a form", [call("go", {})], "Submitted"],
  ["a click", [read, clickFirst], "Done"],
])(
  "if the model fails after %s has loaded a page, a retry goes on there",
  async (_, steps, state) => {
    const { page, say, sees, part, model, requests } = await openChat({
      html: `<a href="/next" data-agent="allow">Go</a><form toolname="go" action="/next" toolautosubmit></form>${CHAT}`,
      nextHtml: `<p>Ticket 7</p>${CHAT}`,
      server: { logger: silentLogger },
      replies: [...steps, down, "It is ticket 7."],
    });
    await say("Go");
    await sees("What was already done still stands");
    expect(await part("call").last().locator(".state").textContent()).toBe(state);
    expect(await page.locator("pagehand-pointer").count()).toBe(0);
    await part("retry").click();
    await sees("It is ticket 7.");
    expect(JSON.stringify(model.requests.at(-1).messages)).toContain("Ticket 7");
    expect(requests.filter((url) => new URL(url).pathname === "/next")).toHaveLength(1);
  },
);

it("if the model fails while it writes a form's call, the form stays untouched", async () => {
  const { page, say, part, model } = await openChat({
    html: `<form toolname="go" action="/next" toolautosubmit><input name="to"></form>${CHAT}`,
    server: { logger: silentLogger },
  });
  const written = gate();
  model.generate = async ({ onCall }) => {
    onCall(0, { type: "call", name: "go", arguments: '{"to":"Oslo"}' });
    await written.opened;
    throw new Error("Down");
  };
  await say("Go");
  await part("call").waitFor();
  written.open();
  await part("error").waitFor();
  expect(await part("call").count()).toBe(0);
  expect(await page.locator("[name=to]").inputValue()).toBe("");
});
