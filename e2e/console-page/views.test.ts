import { readFile } from "node:fs/promises";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { launchBrowser } from "../support/browser.js";
import {
  AWKWARD_TEXT,
  AWKWARD_USER,
  accessibilityProblems,
  converse,
  MARKUP,
  openConsole,
  SCRIPT,
  serveConsole,
} from "./stage.js";

let browser: Awaited<ReturnType<typeof launchBrowser>>;
let server: Awaited<ReturnType<typeof serveConsole>>;
let conversations: Awaited<ReturnType<typeof converse>>;

beforeAll(async () => {
  [browser, server] = await Promise.all([launchBrowser(), serveConsole()]);
  conversations = await converse(server);
});
afterAll(() => Promise.all([browser.close(), server.close()]));

const link = (page, name) => page.getByRole("link", { name, exact: true });
const button = (page, name) => page.getByRole("button", { name, exact: true });
const texts = (locator) => expect.poll(() => locator.allInnerTexts());
const titles = (page) => texts(page.locator("a.title"));

async function download(page, control) {
  const [file] = await Promise.all([page.waitForEvent("download"), control.click()]);
  return { name: file.suggestedFilename(), text: await readFile(await file.path(), "utf8") };
}

test("the overview has figures, charts that read as tables, and any range of days", async () => {
  const { page, problems } = await openConsole(browser, server.url);
  const figures = page.locator(".tiles b");
  await expect
    .poll(async () => (await figures.allInnerTexts()).slice(0, 4))
    .toEqual(["5", "3", "80%", "33.3%"]);
  await page.getByRole("img", { name: /^Cost, by day\. At your prices: at most \$/ }).waitFor();

  await link(page, "7 days").click();
  await button(page, "Table of Turns by ending").click();
  const table = page.getByRole("group", { name: "Turns by ending" });
  await expect.poll(() => table.locator("tbody tr").count()).toBe(7);
  const cells = await table.getByRole("cell").allInnerTexts();
  expect(cells.reduce((sum, text) => sum + Number(text), 0)).toBe(5);
  expect(await accessibilityProblems(page)).toEqual([]);
  expect(
    (await download(page, link(page, "Download as CSV"))).text.trim().split("\n"),
  ).toHaveLength(8);

  await page.getByLabel("Tenant").fill("acme");
  await page.keyboard.press("Enter");
  await texts(figures.first()).toEqual(["2"]);

  // A date that is typed key by key counts only once it is whole.
  const before = page.url();
  await page.getByLabel("First day").pressSequentially("03012020");
  expect(page.url()).toBe(before);
  await page.keyboard.press("Enter");
  await page.locator('a[download][href*="from=2020-03-01"]').waitFor();
  await page.getByLabel("Last day").fill("2020-03-04");
  await page.getByRole("heading", { name: "No turns on these days" }).waitFor();
  expect(page.url()).toBe(`${server.url}#/?tenant=acme&from=2020-03-01&to=2020-03-04`);
  await link(page, "Show all days").click();
  await texts(figures.first()).toEqual(["5"]);
  expect(problems).toEqual([]);
});

test("search, filters and paging have addresses that survive a reload and Back", async () => {
  const { page, problems } = await openConsole(browser, `${server.url}/#/conversations`);
  await titles(page).toHaveLength(4);
  expect(await accessibilityProblems(page)).toEqual([]);

  for (const [label, value, title] of [
    ["Words", "invoice", "Print my invoice"],
    ["User", "ana", "Refund order 1057"],
    ["Function", "ship", "Refund order 1057"],
    ["Tenant", "acme", "Refund order 1057"],
  ]) {
    await page.getByLabel(label, { exact: true }).fill(value);
    await page.keyboard.press("Enter");
    await titles(page).toEqual([title]);
    await page.goBack();
    await titles(page).toHaveLength(4);
    expect(await page.getByLabel(label, { exact: true }).inputValue()).toBe("");
  }

  await page.goto(`${server.url}/#/functions`);
  await page.getByRole("link", { name: /^invalid_arguments/ }).click();
  await titles(page).toEqual(["Refund order 1057"]);
  await expect.poll(() => page.locator("a.title").getAttribute("href")).toContain("?turn=");
  await page.goto(`${server.url}/#/conversations`);
  await titles(page).toHaveLength(4);

  await page.getByLabel("Ending").selectOption("Failed");
  await titles(page).toEqual(["Break down"]);
  await page.getByLabel("Feedback").selectOption("Thumbs up");
  await page.getByRole("heading", { name: "No conversation matches" }).waitFor();
  await page.goBack();
  await expect.poll(() => page.getByLabel("Feedback").inputValue()).toBe("");
  await page.reload();
  await titles(page).toEqual(["Break down"]);
  expect(await page.getByLabel("Ending").inputValue()).toBe("ERROR");
  const { text } = await download(page, link(page, "Download as CSV"));
  expect([text.includes("Break down"), text.includes("invoice")]).toEqual([true, false]);

  // The server's own paging, with pages of three.
  await page.route("**/api/conversations?*", (route) =>
    route.continue({ url: route.request().url().replace("limit=50", "limit=3") }),
  );
  await page.getByLabel("Ending").selectOption("Any ending");
  await titles(page).toHaveLength(3);
  await link(page, "Older").click();
  await titles(page).toEqual(["Refund order 1057"]);
  await link(page, "Newest").click();
  await titles(page).toHaveLength(3);
  expect(problems).toEqual([]);
});

test("a transcript shows calls, scripts, files and context, and saves a turn as a case", async () => {
  const { page, problems } = await openConsole(
    browser,
    `${server.url}#/conversations/${conversations.refund}`,
  );
  const [first, second] = [0, 1].map((index) => page.getByRole("article").nth(index));
  await texts(first.locator(".markdown strong")).toEqual(["order 1057"]);
  await button(page, "Open all calls").click();
  await texts(first.locator(".details").last()).toEqual([
    expect.stringMatching(/Arguments\s+ID\s+1057\s+Result\s+Refunded\s+240/),
  ]);
  await texts(first.locator(".facts")).toEqual([
    expect.stringContaining("invalid_arguments"),
    expect.stringMatching(/^refund\s+on the page · at .* · took .*\s+Approved$/),
  ]);
  expect(await page.getByRole("button", { name: /undo/i }).count()).toBe(0);
  await second.getByText(SCRIPT).waitFor();
  await second.getByText('ship({"id":2})').waitFor();
  await expect
    .poll(() => second.getByAltText("orders.png").evaluate((image) => image.naturalWidth))
    .toBe(40);
  await first.getByText("Context that the model had").click();
  await first.getByText('{"items":3}').waitFor();
  expect(await accessibilityProblems(page)).toEqual([]);

  await button(second, "Save as test case").press("Enter");
  const saved = await download(page, button(page, "Download"));
  expect(saved.name).toMatch(/\.yaml$/);
  expect(saved.text).toContain("Ship these orders");
  expect(saved.text).toContain("Refund order 1057");
  expect(await accessibilityProblems(page)).toEqual([]);
  await page.keyboard.press("Escape");
  await texts(second.locator("button:focus")).toEqual(["Save as test case"]);

  // Markup, right-to-left text and a long word, in every place that a user or a model can put them.
  await link(page, "All conversations").click();
  await page.locator("a.title").first().click();
  await button(page, "Open all calls").click();
  for (const place of [
    '[part~="user-message"]',
    ".markdown p",
    ".remark p",
    ".details dd:last-child",
  ])
    await texts(page.locator(place).first()).toEqual([AWKWARD_TEXT]);
  expect(await page.locator("main img, main script").count()).toBe(0);
  expect(await accessibilityProblems(page)).toEqual([]);
  await link(page, AWKWARD_USER).click();
  await texts(page.locator("h1:focus")).toEqual([AWKWARD_USER]);
  await titles(page).toHaveLength(1);
  expect(await accessibilityProblems(page)).toEqual([]);
  expect(problems).toEqual([]);
});

test("functions can be sorted, and each gap leads to its conversations", async () => {
  const { page, problems } = await openConsole(browser, `${server.url}#/functions`);
  const names = page.locator("tbody .name");
  await texts(names).toEqual(["refund", "ship", "script"]);
  await texts(page.locator(".causes")).toEqual([
    expect.stringMatching(/^Failed with\s+invalid_arguments\s+1$/),
    expect.stringMatching(/^Invalid fields\s+id\s+1$/),
  ]);
  await texts(page.locator(".unused li")).toEqual([expect.stringContaining(`Archives ${MARKUP}`)]);
  await button(page, "Calls").press("Enter");
  await texts(names).toEqual(["script", "ship", "refund"]);
  await texts(page.locator('[aria-sort="ascending"]')).toEqual(["Calls"]);
  expect(await accessibilityProblems(page)).toEqual([]);

  await link(page, "Gaps").click();
  const missing = page.getByRole("region", { name: "Missing functions" });
  await missing.waitFor();
  expect(await accessibilityProblems(page)).toEqual([]);
  await link(missing, "printInvoice").click();
  await titles(page).toEqual(["Print my invoice"]);
  await page.goBack();
  await page.getByRole("link", { name: "I need it on paper" }).last().click();
  await texts(page.locator("article:focus .remark p").last()).toEqual(["I need it on paper"]);
  expect(problems).toEqual([]);
});

test("a slow answer never replaces a newer one, and each failure says what to do", async () => {
  const { page, problems, signIn, signOut } = await openConsole(
    browser,
    `${server.url}#/conversations`,
  );
  await titles(page).toHaveLength(4);
  const search = async (words) => {
    await page.getByLabel("Words").fill(words);
    await page.keyboard.press("Enter");
  };

  await page.route("**/api/conversations?*q=refund*", () => {});
  const slow = page.waitForRequest(/q=refund/);
  await search("refund");
  const request = await slow;
  await page.locator('[aria-busy="true"]').waitFor();
  await search("invoice");
  await titles(page).toEqual(["Print my invoice"]);
  await expect.poll(() => request.failure()?.errorText).toBe("net::ERR_ABORTED");

  await page.route("**/api/conversations?*q=break*", (route) => route.abort(), { times: 1 });
  await search("break");
  await page.getByRole("alert").getByText("The server can't be reached.").waitFor();
  await button(page, "Try again").click();
  await titles(page).toEqual(["Break down"]);

  await signOut();
  await button(page, "Refresh").click();
  await page.getByRole("heading", { name: "You are signed out" }).waitFor();
  await titles(page).toEqual([]);
  expect(await accessibilityProblems(page)).toEqual([]);

  await signIn();
  const catchingUp = async (route) => {
    const session = await (await route.fetch()).json();
    await route.fulfill({ json: { ...session, isCatchingUp: true } });
  };
  await page.route("**/api/session", catchingUp);
  await page.clock.install();
  await button(page, "Try again").click();
  const banner = page.getByText("Earlier conversations are still being counted");
  await banner.waitFor();
  await page.unrouteAll({ behavior: "ignoreErrors" });
  await page.clock.fastForward(5_000);
  await banner.waitFor({ state: "detached" });

  await page.goto(`${server.url}#/conversations/none`);
  await page.getByRole("heading", { name: "Not found" }).waitFor();
  expect(problems).toEqual([]);
});

test("a new console says how to begin, and deletes a user's data only after asking", async () => {
  const fresh = await serveConsole({ hasTenants: false });
  onTestFinished(() => fresh.close());
  const { page, problems } = await openConsole(browser, fresh.url);
  await page.getByRole("heading", { name: "No conversations yet" }).waitFor();
  await page.getByText("1M of 1M left").waitFor();

  const ana = fresh.signIn("ana");
  await ana.sendMessage("Hello there");
  await page.goto(`${fresh.url}#/users/ana`);
  await page.getByRole("heading", { name: "ana" }).waitFor();
  expect((await download(page, link(page, "Export data"))).name).toMatch(/\.zip$/);

  await button(page, "Delete data").click();
  await page.getByRole("alertdialog").getByText("1 conversation and 0 files").waitFor();
  expect(await accessibilityProblems(page)).toEqual([]);
  // The focus starts on Cancel.
  await page.keyboard.press("Enter");
  await page.getByRole("alertdialog").waitFor({ state: "hidden" });
  expect(await ana.getConversations()).toHaveLength(1);

  await button(page, "Delete data").click();
  await button(page, "Delete for good").click();
  await page.getByRole("heading", { name: "The user's data is deleted" }).waitFor();
  expect(await ana.getConversations()).toEqual([]);
  expect(problems).toEqual([]);
});

test("a search that stops early goes on by itself, and then says how far back it got", async () => {
  const { page, problems } = await openConsole(browser, server.url);
  // As a large database answers: nothing until 2020, and the matches are behind the last cursor.
  let isEndless = true;
  await page.route(/\/api\/conversations\?.*q=refund/, (route) => {
    const cursor = new URL(route.request().url()).searchParams.get("cursor");
    const last = String(Number.MAX_SAFE_INTEGER);
    if (cursor === last) return route.continue();
    const stopped = { conversations: [], searchedBackTo: "2020-03-04T00:00:00Z" };
    return route.fulfill({ json: { ...stopped, next: isEndless ? "1" : last } });
  });
  await page.goto(`${server.url}#/conversations?q=refund`);
  await page.getByRole("heading", { name: "No match so far" }).waitFor();
  await page.getByText(/^Searched back to Mar 4, 2020/).waitFor();

  isEndless = false;
  await link(page, "Search further back").click();
  await link(page, "Refund order 1057").waitFor();
  expect(problems).toEqual([]);
});
