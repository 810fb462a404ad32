// A tab that ran the released commit loads today's client, and today's server has its database.
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { sqliteFile } from "../server/stores.js";
import { launchBrowser } from "../support/browser.js";
import { FOUR_THINGS, historyFor, openRecording, outlineMessage } from "./recording.js";

let browser = null;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser.close());

/** Runs in the page. */
async function writeStorage(tab) {
  Object.assign(sessionStorage, tab.sessionStorage);
  Object.assign(localStorage, tab.localStorage);
  for (const { name, version, stores } of tab.databases) {
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      for (const [storeName, records] of Object.entries(stores)) {
        const store = opening.result.createObjectStore(storeName);
        for (const [key, value] of Object.entries(records)) store.put(value, key);
      }
    };
    await new Promise((resolve) => opening.addEventListener("success", resolve));
    opening.result.close();
  }
}

async function reopenTab(name) {
  const app = await openRecording(sqliteFile());
  const context = await browser.newContext();
  onTestFinished(() => context.close());
  if (name !== "visitor") await context.addCookies([{ name: "user", value: name, url: app.url }]);
  const page = await context.newPage();
  await page.goto(`${app.url}/blank`);
  await page.evaluate(writeStorage, app.tabs[name]);
  await page.goto(app.url);

  const outline = async () => {
    const { status, messages } = await page.evaluate(() => client.getSnapshot());
    return status === "idle" ? messages.map(outlineMessage) : status;
  };
  return {
    page,
    model: app.model,
    endsWith: (...messages) => expect.poll(outline).toEqual(messages),
    ran: async () => ({ page: await page.evaluate(() => ran), server: app.ran }),
  };
}

test("a visitor keeps their conversation, the open panel and their draft", async () => {
  const { page, endsWith, ran } = await reopenTab("visitor");
  await endsWith(
    "user | DONE | Save it",
    "assistant | DONE | Working. | save=success | Done.",
    "user | DONE | Fail",
    "assistant | ERROR",
    "user | DONE | Hold on",
    "assistant | CANCELED | Working. | hold=cancelled",
  );
  await expect.poll(() => page.getByRole("textbox").inputValue()).toBe("Half a thought");
  expect(await ran()).toEqual({ page: [], server: [] });
});

test.for([
  ["left", "midStep"],
  ["crashed", "crashed"],
])("a page that %s in mid-step runs only what had not begun, then its queue", async ([, name]) => {
  const { model, endsWith, ran } = await reopenTab(name);
  await endsWith(
    "user | DONE | Do four things",
    "assistant | DONE | Working. | lookUp=success | save=success | hold=unknown | save=success | Done.",
    "user | DONE | And then this",
    "assistant | DONE | Done.",
  );
  expect(await ran()).toEqual({ page: ["not begun"], server: [] });
  expect(historyFor(model, "And then this")).toMatchObject([
    ...FOUR_THINGS,
    { status: "success", result: "saved finished" },
    { status: "unknown" },
    { status: "success", result: "saved not begun" },
    "Done.",
    { user: "And then this" },
  ]);
});

test("a started script is reported with its calls, and the next one runs", async () => {
  const { page, endsWith, ran } = await reopenTab("scripts");
  await endsWith(
    "user | DONE | Run two scripts",
    "assistant | DONE | script=unknown | script=success | Done.",
  );
  expect(await ran()).toEqual({ page: ["not begun"], server: [] });
  const [first, second] = await page.evaluate(() => client.getSnapshot().messages[1].parts);
  expect(first.call.calls).toMatchObject([
    { functionName: "notes.add", status: "success" },
    { functionName: "hold", status: "unknown" },
  ]);
  expect(second.call.result).toBe("added not begun");
});

test.for([
  ["serverApproval", "Refund me", "refund", { page: [], server: ["order 7"] }],
  ["pageApproval", "Pay the bill", "pay", { page: ["bill 3"], server: [] }],
])("an open approval is asked for again: %s", async ([name, text, functionName, runs]) => {
  const { page, endsWith, ran } = await reopenTab(name);
  await page.waitForFunction(() => client.getSnapshot().approvals.length === 1);
  expect(await ran()).toEqual({ page: [], server: [] });
  await page.evaluate(() => client.approveFunction(client.getSnapshot().approvals[0].invocationId));
  await endsWith(
    `user | DONE | ${text}`,
    `assistant | DONE | Working. | ${functionName}=success | Done.`,
  );
  expect(await ran()).toEqual(runs);
});

test("an approval that was given offline is delivered", async () => {
  const { endsWith, ran } = await reopenTab("approvedOffline");
  await endsWith("user | DONE | Refund me", "assistant | DONE | Working. | refund=success | Done.");
  expect(await ran()).toEqual({ page: [], server: ["order 7"] });
});

test("a stop that was made offline is delivered, with the results so far", async () => {
  const { model, endsWith, ran } = await reopenTab("stoppedOffline");
  await endsWith(
    "user | DONE | Do four things",
    "assistant | CANCELED | Working. | lookUp=success | save=success | hold=cancelled | save=cancelled",
  );
  expect(await ran()).toEqual({ page: [], server: [] });
  expect(model.requests.map(({ userText }) => userText)).not.toContain("Do four things");
});

test("a first message that was written offline is sent once", async () => {
  const { endsWith, ran } = await reopenTab("sentOffline");
  await endsWith("user | DONE | Save it", "assistant | DONE | Working. | save=success | Done.");
  expect(await ran()).toEqual({ page: ["first"], server: [] });
});

test("a half-written answer is replaced by the whole one", async () => {
  const { endsWith } = await reopenTab("running");
  await endsWith("user | DONE | Think", "assistant | DONE | Done.");
});
