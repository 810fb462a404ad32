import { call } from "pagehand/testing";
import { expect, it } from "vitest";
import { PHONE, setUpChats } from "../element/chat.js";

const openChat = setUpChats();

const CHAT = `<rtc-agent server-url="SERVER" page-control open></rtc-agent>`;
const read = call("readPage", {});

/** The ref that the model was last given for an element of this name. */
function refIn({ messages }, name: string) {
  const told = JSON.stringify(messages).replaceAll("\\", "");
  return [...told.matchAll(new RegExp(`"${name}"(?: \\[\\w+\\])* \\[ref=(e\\d+)`, "g"))].at(-1)[1];
}

const clicks =
  (...names) =>
  (request) =>
    call("actOnPage", {
      actions: names.map((name) => ({ action: "click", ref: refIn(request, name) })),
    });

const COUNT_CLICKS = `document.addEventListener("click", ({ target }) => {
  if (!target.matches("main > button, main > a")) return;
  sessionStorage.clicks = (sessionStorage.clicks ?? "") + target.textContent + ";";
  target.classList.toggle("clicked");
});`;
const clicked = (page) => page.evaluate(() => sessionStorage.clicks ?? "");

it("one answer covers the turn across a page load, but not what is under confirm, nor the next turn", async () => {
  const { page, say, sees, part, model, problems } = await openChat({
    html: `<a href="/next">Orders</a><button>Late</button>${CHAT}`,
    nextHtml: `<button>Filter</button><button data-agent="confirm">Delete order</button>${CHAT}`,
    script: COUNT_CLICKS,
    replies: [
      read,
      clicks("Orders", "Late"),
      read,
      clicks("Filter"),
      clicks("Delete order"),
      "Deleted.",
      clicks("Filter"),
    ],
  });
  await say("Delete my order");
  await sees("Do these on the page?");
  expect(await part("approval").textContent()).not.toMatch(/e\d|ref|actOnPage/);
  await page.getByLabel("Don't ask again until this request is done").check();
  await part("approve").click();

  await sees("Click “Delete order”?");
  expect(await clicked(page)).toBe("Orders;Filter;");
  expect(await part("approval").getByRole("checkbox").count()).toBe(0);
  await part("approve").click();
  await sees("Deleted.");
  const [{ status, result }] = model.requests[2].results;
  expect(status).toBe("success");
  expect(result).toMatch(
    /1\. Done: click link "Orders".*\n.*load another page.*\nAction 2 was not done/,
  );

  await say("Filter again");
  await sees("Click “Filter”?");
  expect(await clicked(page)).toBe("Orders;Filter;Delete order;");
  expect(problems).toEqual([]);
});

it("an answer for a whole script doesn't cover what is under confirm", async () => {
  const script = (request) => {
    const click = (name) =>
      `await rtcAgent.actOnPage({ actions: [{ action: "click", ref: "${refIn(request, name)}" }] });`;
    return call("script", { code: ["One", "Two", "Pay"].map(click).join("\n") });
  };
  const { page, model } = await openChat({
    html: `<button>One</button><button>Two</button><button data-agent="confirm">Pay</button>`,
    imports: `import { AgentClient, defineRegistry } from "pagehand"; import { registerPageControl } from "pagehand/page";`,
    script: `${COUNT_CLICKS}
      const client = new AgentClient({ baseUrl: "SERVER", scripts: true });
      registerPageControl(client);
      const functions = Array.from({ length: 300 }, (_, n) => ({ name: "f" + n, description: "Does " + n, handler() {} }));
      client.addRegistry(defineRegistry({ name: "Large", groups: [{ name: "api", functions }] }));
      const asked = [];
      client.on("function:awaiting-approval", ({ invocationId }) => {
        asked.push(client.getSnapshot().approvals[0].question);
        if (asked.length === 1) client.approveFunction(invocationId, { forScript: true });
        else client.rejectFunction(invocationId);
      });
      window.asked = client.sendMessage("Go").then(() => asked);`,
    replies: [read, script, "Stopped."],
  });
  expect(await page.evaluate(() => window.asked)).toEqual(["Click “One”?", "Click “Pay”?"]);
  expect(await clicked(page)).toBe("One;Two;");
  const tools = model.requests[0].tools.map(({ name }) => name);
  expect(tools).toEqual(
    expect.arrayContaining(["readPage", "actOnPage", "pointAt", "search_docs"]),
  );
});

it("approving closes no menu that the agent has opened, and works above the page's modal dialog", async () => {
  const { page, say, sees, part, problems } = await openChat({
    html: `<button id="more">More</button><button id="item" hidden>Remove</button>
      <dialog id="sure"><button id="yes">Yes</button></dialog>${CHAT}`,
    script: `more.onclick = (event) => { event.stopPropagation(); item.hidden = false; item.focus(); };
      document.onclick = item.onblur = () => { item.hidden = true; };
      item.onclick = () => sure.showModal();
      yes.onclick = () => sure.close("yes");`,
    replies: [read, clicks("More"), clicks("Remove"), clicks("Yes"), "Removed."],
  });
  await say("Remove it");
  for (const name of ["More", "Remove", "Yes"]) {
    await sees(`Click “${name}”?`);
    if (name === "Yes") await page.locator("rtc-agent dialog:modal").waitFor();
    await part("approve").click();
  }
  await sees("Removed.");
  expect(await page.locator("#sure").evaluate((dialog) => dialog.returnValue)).toBe("yes");
  expect(problems).toEqual([]);
});

it.each([
  ["a mouse", {}, "click"],
  ["a finger", PHONE, "tap"],
])(
  "approving with %s closes no native popover, nor a menu that listens in the capture phase",
  async (_, context, press) => {
    const { page, say, sees, part, model } = await openChat({
      html: `<button popovertarget="menu">More</button>
      <div id="menu" popover><button id="item">Remove</button></div>${CHAT}`,
      script: `for (const type of ["pointerdown", "pointerup", "click"])
        document.addEventListener(type, ({ target }) => target === agent && menu.hidePopover(), true);
      item.onclick = () => { item.textContent = "Removed"; };`,
      context,
      replies: [read, clicks("More"), clicks("Remove"), "It is gone."],
    });
    await say("Remove it");
    for (const name of ["More", "Remove"]) {
      await sees(`Click “${name}”?`);
      await part("approve")[press]();
    }
    await sees("It is gone.");
    expect(model.requests[3].results[0].result).toMatch(/^Done: click button "Remove"/);
    expect(await page.locator("#item").textContent()).toBe("Removed");
  },
);

it("what the user types while the agent acts goes to the chat, which has the focus at the end", async () => {
  const { page, say, sees, part } = await openChat({
    html: `<button id="first" data-agent="allow">First</button><button>Second</button>${CHAT}`,
    script: COUNT_CLICKS,
    replies: [read, clicks("First"), clicks("Second"), "Both."],
  });
  await say("Click");
  await sees("Click “Second”?");
  expect(await page.evaluate(() => document.activeElement.id)).toBe("first");
  await page.keyboard.type(" and so");
  await part("approve").click();
  await sees("Both.");
  await page.locator("rtc-agent [part=input]:focus").waitFor();
  expect(await part("input").inputValue()).toBe(" and so");
  expect(await clicked(page)).toBe("First;Second;");
});

it("a space that was meant for the chat presses nothing in a menu that holds on to the focus", async () => {
  const { page, say, sees } = await openChat({
    html: `<button id="more" data-agent="allow">More</button><button id="item">Remove</button>${CHAT}`,
    script: `${COUNT_CLICKS} more.onclick = () => {
      item.focus();
      document.addEventListener("focusin", () => item.focus());
    };`,
    replies: [read, clicks("More"), clicks("Remove")],
  });
  await say("Click");
  await sees("Click “Remove”?");
  await page.keyboard.type("a b");
  expect(await clicked(page)).toBe("More;");
});

it("typing in the chat doesn't let a click go on to what is under confirm", async () => {
  const { page, say, sees, part, model } = await openChat({
    html: `<button id="next">Next</button><button id="pay" data-agent="confirm">Pay</button>${CHAT}`,
    // The request keeps the action open until the user has typed.
    script: `${COUNT_CLICKS} next.ondblclick = () => {
      const ended = new AbortController();
      fetch("/held", ended).catch(() => {});
      addEventListener("keyup", () => { pay.click(); ended.abort(); }, { once: true, capture: true });
    };`,
    replies: [
      read,
      (request) =>
        call("actOnPage", {
          actions: [{ action: "click", ref: refIn(request, "Next"), value: "double" }],
        }),
      "Held back.",
    ],
  });
  await page.route("**/held", () => {});
  await say("Go on");
  await sees("Double-click “Next”?");
  const held = page.waitForRequest("**/held");
  await part("approve").click();
  await held;
  await part("input").press("a");
  await sees("Held back.");
  expect(await clicked(page)).toBe("Next;Next;");
  expect(JSON.stringify(model.requests[2].results)).toContain("needs an approval of its own");
});

it("the page has the keys again once page control is turned off in a turn", async () => {
  const { page, say, sees } = await openChat({
    html: `<button id="first" data-agent="allow">First</button><button>Second</button>
      <input id="note">${CHAT}`,
    replies: [read, clicks("First"), clicks("Second")],
  });
  await say("Click");
  await sees("Click “Second”?");
  await page.locator("rtc-agent").evaluate((chat) => chat.removeAttribute("page-control"));
  await page.locator("rtc-agent [part=input]:focus").waitFor();
  await page.locator("#note").press("a");
  expect(await page.locator("#note").inputValue()).toBe("a");
});

it("pointAt doesn't claim to show an option of a closed list", async () => {
  const { say, sees, model } = await openChat({
    html: `<select aria-label="Size"><option>Small<option>Large</select>${CHAT}`,
    replies: [
      call("readPage", { query: "Large" }),
      (request) => call("pointAt", { ref: refIn(request, "Large") }),
      "It is in the list.",
    ],
  });
  await say("Where?");
  await sees("It is in the list.");
  expect(JSON.stringify(model.requests[2].results)).toMatch(/takes no room|is hidden/);
});

it("a link that answers with a download is fetched once, and the turn goes on", async () => {
  const { page, say, sees, model } = await openChat({
    html: `<a href="/invoice" data-agent="allow">Invoice</a>${CHAT}`,
    replies: [read, clicks("Invoice"), "Saved."],
  });
  let requests = 0;
  await page.route("**/invoice", (route) => {
    requests++;
    return route.fulfill({ headers: { "content-disposition": "attachment" }, body: "1,2" });
  });
  await say("Get my invoice");
  await sees("Saved.");
  expect(model.requests[2].results[0].result).toMatch(/was a download.*don't repeat/);
  expect(requests).toBe(1);
});

it("on a phone the chat steps aside, Stop ends a batch, and pointAt shows the place", async () => {
  const { page, say, sees, part, model, problems } = await openChat({
    html: `<button id="first">First</button><button>Second</button>${CHAT}`,
    // The page never settles by itself after the first click: its request is held below.
    script: `${COUNT_CLICKS} first.addEventListener("click", () => fetch("/held").catch(() => {}));`,
    context: PHONE,
    replies: ({ userText, step, ...request }) => {
      if (step === 0) return read;
      if (step > 1) return "There.";
      if (userText === "Click") return clicks("First", "Second")(request);
      return call("pointAt", { ref: refIn(request, "Second"), note: "<b>Here</b>" });
    },
  });
  await page.route("**/held", () => {});
  await say("Click");
  const held = page.waitForRequest("**/held");
  await part("approve").tap();
  await held;
  const pointer = page.locator("pagehand-pointer");
  await pointer.getByRole("button", { name: "Stop" }).tap({ force: true });
  await sees("Stopped");
  await pointer.waitFor({ state: "detached" });
  expect(await clicked(page)).toBe("First;");

  await say("Where?");
  await pointer.getByText("<b>Here</b>").waitFor();
  expect(JSON.stringify(model.requests.at(-1).messages)).toMatch(
    /was stopped.*1\. Begun.*First.*Action 2 was not done/,
  );
  await part("launcher").waitFor();
  await page.getByRole("button", { name: "Second" }).tap();
  await pointer.waitFor({ state: "detached" });
  expect(await clicked(page)).toBe("First;Second;");
  expect(problems).toEqual([]);
});
