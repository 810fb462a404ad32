import { Readable } from "node:stream";
import axe from "axe-core";
import { ModelError } from "pagehand/server";
import { call } from "pagehand/testing";
import { expect, it } from "vitest";
import { silentLogger } from "../support/agent.js";
import { focused, gate, PHONE, setUpChats } from "./chat.js";

const openChat = setUpChats();

/** Pays for a message that starts with "Pay", and numbers its answers. `next` holds steps to play first. */
async function openShop(options = {}) {
  const next = [];
  let answers = 0;
  const chat = await openChat({
    script: `agent.agentConfig = { name: "App", functions: [{ name: "payBill", description: "Pay",
      handler: () => (sessionStorage.paid = Number(sessionStorage.paid ?? 0) + 1) }] };`,
    server: { logger: silentLogger },
    async replies({ userText, step }) {
      await next.shift()?.();
      return userText.startsWith("Pay") && !step ? call("payBill") : `Answer **${++answers}**.`;
    },
    ...options,
  });
  const { page, server } = chat;
  return {
    ...chat,
    next,
    button: (name) => page.getByRole("button", { name, exact: true }).last(),
    field: (name) => page.getByRole("textbox", { name }),
    feedback: () => Readable.from(server.agent.listFeedback()).toArray(),
  };
}

const texts = (page) => () =>
  page.locator('[part~="user-message"], [part~="assistant-message"] p').allInnerTexts();

it("copies, rates, comments, regenerates, edits and renames by keyboard", async () => {
  const context = { permissions: ["clipboard-read", "clipboard-write"] };
  const { page, part, say, sees, button, feedback, problems, requests } = await openShop({
    context,
  });
  const { keyboard } = page;
  const focusIsOn = (name) => expect.poll(() => focused(page)).toBe(name);
  async function tabTo(name, key = "Shift+Tab") {
    for (let presses = 0; (await focused(page)) !== name; presses++) {
      expect(presses, `${key} reaches ${name}`).toBeLessThan(15);
      await keyboard.press(key);
    }
  }
  await say("Pay it");
  await button("Regenerate").waitFor();

  const hasFetchedForms = async () => {
    const scripts = requests.filter((url) => url.endsWith(".js"));
    const code = await Promise.all(scripts.map(async (url) => (await fetch(url)).text()));
    return code.some((text) => text.includes("editor-buttons"));
  };
  expect(await hasFetchedForms()).toBe(false);

  await tabTo("Copy");
  await expect.poll(hasFetchedForms).toBe(true);
  await keyboard.press("Enter");
  await focusIsOn("Copied");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("Answer **1**.");

  for (const key of ["Tab", "Tab", "Space"]) await keyboard.press(key);
  await part("comment").waitFor();
  await focusIsOn("What went wrong? (optional)");
  await keyboard.type("<b>Vague</b>\n");
  await focusIsOn("Add a comment");
  await sees("<b>Vague</b>");
  expect(await feedback()).toMatchObject([{ rating: "down", comment: "<b>Vague</b>" }]);

  await expect.poll(() => button("Regenerate").isEnabled()).toBe(true);
  await tabTo("Regenerate");
  await keyboard.press("Enter");
  await sees("Answer 2.");
  await focusIsOn("Message");
  expect(await button("Bad answer").getAttribute("aria-pressed")).toBe("false");

  await tabTo("Edit");
  await keyboard.press("Enter");
  await part("editor").waitFor();
  await keyboard.press("Escape");
  await part("editor").waitFor({ state: "detached" });
  await focusIsOn("Edit");
  await keyboard.press("Enter");
  await part("editor").waitFor();
  await keyboard.press("Home");
  await keyboard.type("Don't: \n");
  await expect.poll(texts(page)).toEqual(["Don't: Pay it", "Answer 3."]);
  expect(await part("standing").innerText()).toMatch(/not undone:\s+Pay bill · 1 done/);
  expect(await page.evaluate("sessionStorage.paid")).toBe("1");

  await tabTo("History");
  await keyboard.press("Enter");
  await part("rename").waitFor();
  await tabTo("Rename “Don't: Pay it”", "Tab");
  await keyboard.press("Enter");
  await part("title-editor").waitFor();
  await keyboard.type("Bills\n");
  await button("Rename “Bills”").waitFor();
  expect(problems).toEqual([]);
});

it("carries a regeneration, an edit and a half-written one to the next page, and another tab sees each", async () => {
  const { page, site, part, say, button, field, next, model } = await openShop();
  await say("Pay it");
  await button("Regenerate").waitFor();
  const other = await page.context().newPage();
  await other.goto(site.url);
  const bothShow = async (expected) => {
    for (const tab of [page, other]) await expect.poll(texts(tab)).toEqual(expected);
  };
  /** Holds the model's step until the page has been replaced. */
  async function leaveDuring(action, path) {
    const [reached, left] = [gate(), gate()];
    next.push(() => {
      reached.open();
      return left.opened;
    });
    await action();
    await reached.opened;
    await page.goto(site.url + path);
    left.open();
  }
  await bothShow(["Pay it", "Answer 1."]);

  await leaveDuring(() => button("Regenerate").click(), "/next");
  await bothShow(["Pay it", "Answer 2."]);
  await button("Good answer").click();
  await other.locator('[part="thumb-up"][aria-pressed="true"]').waitFor();

  await button("Edit").click();
  await field("Edit").fill("Never mind");
  await page.reload();
  await page.locator('[part="thumb-up"][aria-pressed="true"]').waitFor();
  expect(await field("Edit").inputValue()).toBe("Never mind");
  await leaveDuring(() => field("Edit").press("Enter"), "/");
  await bothShow(["Never mind", "Answer 3."]);
  await part("standing").waitFor();
  expect([await page.evaluate("sessionStorage.paid"), model.requests.length]).toEqual(["1", 4]);
});

it("keeps the answer and the comment when a request fails, and tries again", async () => {
  const { page, part, say, sees, button, field, next, feedback } = await openShop();
  next.push(undefined, () => Promise.reject(new ModelError("rejected", "No.")));
  await say("Hello");
  await button("Regenerate").click();
  await part("error").waitFor();
  expect(await texts(page)()).toEqual(["Hello", "Answer 1."]);
  await part("retry").click();
  await sees("Answer 2.");

  await button("Bad answer").click();
  await expect.poll(feedback).toHaveLength(1);
  await page.route("**/feedback", (route) => route.abort());
  await field("What went wrong?").fill("Too short");
  await field("What went wrong?").press("Enter");
  await part("error").waitFor();
  await page.unroute("**/feedback");
  await field("What went wrong?").press("Enter");
  await expect.poll(feedback).toMatchObject([{ comment: "Too short" }]);
  await part("error").waitFor({ state: "detached" });
});

it("gives a refused edit back to its editor, from where it still replaces the message", async () => {
  const server = { logger: silentLogger, limits: { messageCharacters: 10 } };
  const { page, part, say, sees, button, field } = await openShop({ server });
  await say("Hello");
  await sees("Answer 1.");
  await button("Edit").click();
  await field("Edit").fill("Hello to all of you");
  await field("Edit").press("Enter");
  await part("error").waitFor();
  expect(await field("Edit").inputValue()).toBe("Hello to all of you");
  expect(await part("input").inputValue()).toBe("");

  await field("Edit").fill("Hello all");
  await field("Edit").press("Enter");
  await expect.poll(texts(page)).toEqual(["Hello all", "Answer 2."]);
});

it.each([
  ["a phone, light", { ...PHONE, colorScheme: "light" }],
  ["a desktop, dark", { colorScheme: "dark" }],
])("has no axe violation and nothing cut off on %s", async (_, context) => {
  const { page, part, say, sees, button, field } = await openShop({
    context: { ...context, reducedMotion: "reduce" },
  });
  const press = (locator) => (context.hasTouch ? locator.tap() : locator.click());
  await page.evaluate(axe.source);
  async function check(state) {
    const { violations } = await page.evaluate("axe.run()");
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    expect.soft(found, state).toEqual([]);
    const cutOff = await page
      .locator('[part="messages"], [part="conversations"]')
      .evaluateAll((lists) => lists.filter((list) => list.scrollWidth > list.clientWidth).length);
    expect.soft(cutOff, state).toBe(0);
  }

  await say("Pay the electricity bill for the flat, please");
  await press(button("Bad answer"));
  await field("What went wrong?").fill(`The wrong bill: ${"0123456789".repeat(8)}`);
  await check("comment");
  await press(part("comment").getByRole("button", { name: "Send" }));
  await part("comment").waitFor({ state: "detached" });
  await press(button("Edit"));
  await field("Edit").fill("Is the water bill paid?");
  await check("editor");
  await press(part("editor").getByRole("button", { name: "Send" }));
  await sees("Answer 2.");
  await check("edited");
  await press(part("history"));
  await press(part("rename"));
  await part("title-editor").waitFor();
  await check("title");
});
