// What the model and the user are told of a submit must be what happened.
import { call } from "pagehand/testing";
import { expect, test } from "vitest";
import { gate } from "../element/chat.js";
import { inSteps, setUpFormPages, shown } from "./form-page.js";

const open = setUpFormPages({
  htmx: `import "htmx.org";`,
  rooted: `import { AgentClient } from "pagehand";
    import { registerPageControl } from "pagehand/page";
    window.client = new AgentClient({ baseUrl: document.body.dataset.server });
    registerPageControl(client, { root: document.querySelector("section"), approval: false });`,
});

const CHAT = `<rtc-agent server-url="SERVER" forms open></rtc-agent>`;
const form = (attributes, buttons = "<button>Save</button>") =>
  `<main><form toolname="save" toolautosubmit ${attributes}><input name="text">${buttons}</form></main>`;
const POST = `method="post" action="/save"`;
const untilRequests = (model, count) => expect.poll(() => model.requests.length).toBe(count);

test("of several buttons the model names one, and any but the first is left to the person", async () => {
  const button = (label, more = "") =>
    `<button name="do" value="${label}" ${more}>${label}</button>`;
  const { page, functions, run, received } = await open(
    form(POST, button("Delete") + button("Save") + button("Purge", "hidden")),
  );
  expect((await functions())[0].parameters.properties.button.enum).toEqual(["Delete", "Save"]);
  expect((await run("save", { text: "a" })).code).toBe("invalid_arguments");
  expect((await run("save", { text: "a", button: "Save" })).result).toMatchObject({
    submitted: false,
    note: expect.stringContaining('press "Save"'),
  });
  expect(received).toEqual([]);
  await page.locator("[data-tool-submit-active]").click();
  await expect.poll(() => received).toEqual(["POST /save text=a&do=Save"]);
});

test.each([
  ["a listener", `${POST} onsubmit="return confirm('Sure?')"`],
  ["htmx", `hx-post="/save" hx-confirm="Sure?"`],
])("a form isn't called submitted when the user cancels the question of %s", async (_, how) => {
  const { run, received } = await open(form(how), { use: ["client", "htmx"] });
  expect((await run("save")).error).toMatch(/wasn't submitted.*"Sure\?"\. It was cancelled/);
  expect(received).toEqual([]);
});

test("a script's request is waited for, even if the page gives no sign of it", async () => {
  const script = `event.preventDefault(); confirm('With a copy?'); this.append('Wait. ');
    fetch('/save', { method: 'POST' }).then(() => this.append('Saved'))`;
  const { run } = await open(form(`onsubmit="${script}"`), {
    // Longer than the page must be still for.
    routes: { "/save": () => new Promise((resolve) => setTimeout(resolve, 800, "")) },
  });
  expect((await run("save")).result).toMatchObject({
    submitted: true,
    note: expect.stringContaining("With a copy?"),
    page: { text: expect.stringContaining("Saved") },
  });
});

test("a failed request that the page doesn't show is reported", async () => {
  const { run } = await open(form(`hx-post="/save"`), {
    use: ["client", "htmx"],
    routes: { "/save": { status: 500 } },
  });
  expect((await run("save")).error).toMatch(/POST request .* failed with HTTP 500/);
});

test("a message with no role, outside <main>, reaches the model", async () => {
  const { model, send } = await open(form(POST), {
    replies: inSteps(["save", {}]),
    routes: { "/save": `<ul class="messages"><li>Order 7 saved</ul><main>Orders</main>` },
  });
  await send();
  await untilRequests(model, 2);
  expect(shown(model.requests[1])).toContain("Order 7 saved");
  expect(shown(model.requests[1])).not.toContain("may not be the answer");
});

test("an amount that a mask has changed isn't submitted, and one that it has only formatted is", async () => {
  const { page, run } = await open(
    form(`onsubmit="event.preventDefault(); event.respondWith('Sent')"`),
  );
  for (const [text, masked, status] of [
    ["1250", "12.50", "error"],
    ["12.50", "1,250", "error"],
    ["-5", "5", "error"],
    ["1250.50", "1.250,50 €", "success"],
    ["0612345678", "06.12.34.56.78", "success"],
  ]) {
    await page.locator("input").evaluate((input, value) => {
      input.value = "";
      input.oninput = () => (input.value = value);
    }, masked);
    expect((await run("save", { text })).status, text).toBe(status);
  }
});

test("a secret reaches the model neither from a field that repeats it nor from an editor", async () => {
  const secrets = `<input type="password" value="pw4242pw"><input name="copy" value="pw4242pw">
    <div contenteditable aria-label="Verification code">code4242</div><button>Save</button>`;
  const { model, send } = await open(
    form(`onsubmit="event.preventDefault(); this.append('Stored')"`, secrets),
    { replies: inSteps(["save", {}]) },
  );
  await send();
  await untilRequests(model, 2);
  expect(shown(model.requests[1])).toContain("Stored");
  expect(shown(model.requests[1])).not.toMatch(/pw4242|code4242/);
});

test("of the page that a click leads to, the model is told only what is in page control's root", async () => {
  const { model, send } = await open(`<section><a href="/next">Next</a></section>`, {
    use: ["rooted"],
    routes: { "/next": `<main><p role="alert">Private note</p><section>Order 7</section></main>` },
    replies: ({ step, results }) => {
      if (step === 0) return call("readPage", {});
      if (step > 1) return "Finished.";
      const [, ref] = /ref=(e\d+)/.exec(results[0].result);
      return call("actOnPage", { actions: [{ action: "click", ref }] });
    },
  });
  await send();
  await untilRequests(model, 3);
  expect(shown(model.requests[2])).toContain("Order 7");
  expect(shown(model.requests[2])).not.toContain("Private note");
});

test("the page that Back leads to isn't passed off as the answer", async () => {
  const { page, model, send, received } = await open(form(POST), {
    replies: inSteps(["save", {}]),
    // As a server's own error page, it has no agent.
    routes: {
      "/save": { status: 500, headers: { "content-security-policy": "script-src 'none'" } },
    },
  });
  await send();
  await page.waitForURL(/save/);
  await page.goBack({ waitUntil: "commit" });
  await untilRequests(model, 2);
  expect(shown(model.requests[1])).toContain("came by Back or Forward");
  expect(model.requests[1].results[0].status).toBe("unknown");
  expect(received).toEqual(["POST /save text="]);
});

test("a page that the user goes to while a slow server answers isn't passed off as the answer", async () => {
  const [arrived, left] = [gate(), gate()];
  const { page, model, send } = await open(form(POST), {
    replies: inSteps(["save", {}]),
    routes: {
      "/save": async () => {
        arrived.open();
        await left.opened;
        return "Saved";
      },
      "/signal": async () => {
        await arrived.opened;
        return "";
      },
      "/elsewhere": "Elsewhere",
    },
  });
  // Playwright can't reach a page that is being left, so the page follows the link itself.
  await page.evaluate(() => void fetch("/signal").then(() => location.assign("/elsewhere")));
  await send();
  await untilRequests(model, 2);
  left.open();
  expect(shown(model.requests[1])).toContain("came by a later navigation");
  expect(model.requests[1].results[0].status).toBe("unknown");
});

test("Stop while a slow server answers ends the turn, and the next page doesn't take it up", async () => {
  const stopped = gate();
  const { page, model, send, received } = await open(form(POST) + CHAT, {
    use: ["element"],
    replies: inSteps(["save", {}]),
    routes: {
      "/save": async () => {
        await stopped.opened;
        return `Saved${CHAT}`;
      },
    },
  });
  // Playwright can't reach a page that is being left, so the page presses Stop itself.
  page.on("console", (message) => message.text() === "stopped" && stopped.open());
  await page.evaluate(() =>
    addEventListener("beforeunload", () =>
      setTimeout(() => {
        void agent.client.stop();
        console.log("stopped");
      }, 200),
    ),
  );
  await send();
  await page.waitForURL(/save/);
  await page.waitForFunction(() => {
    const { status, messages } = agent.client.getSnapshot();
    return messages.length > 0 && status === "idle";
  });
  expect(model.requests).toHaveLength(1);
  expect(received).toEqual(["POST /save text="]);
});
