import { call, scriptedModel } from "pagehand/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { launchBrowser } from "../support/browser.js";
import { visit } from "./visit.js";

let browser: Awaited<ReturnType<typeof launchBrowser>>;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser.close());

const REFUND_SCRIPT = `
  const late = await rtcAgent.orders.list({ status: "late" });
  const small = late.filter((order) => order.total < 20);
  for (const { id } of small) await rtcAgent.orders.refund({ id, reason: "Late delivery" });
  return small.length;`;

const readTable = (page) =>
  page.locator("tbody tr").evaluateAll((rows) =>
    rows.map(({ cells: [id, status, total] }) => ({
      id: Number(id.textContent),
      status: status.textContent,
      total: Number(total.textContent.slice(1)),
    })),
  );

test("one script refunds every late order under $20 and no other, as the table shows", async () => {
  const model = scriptedModel([
    call("read_docs", { path: "/scenarios/refund-late-orders.md" }),
    call("script", { code: REFUND_SCRIPT }),
    ({ results }) => `I refunded ${results[0].result} orders.`,
  ]);
  const { page, chat, say } = await visit(browser, "/back-office", { model });
  const before = await readTable(page);
  const due = before.filter(({ status, total }) => status === "late" && total < 20);
  const after = (refunded) =>
    before.map((order) => (refunded.includes(order) ? { ...order, status: "refunded" } : order));
  const question = ({ id, total }) =>
    chat.getByText(new RegExp(`Refund \\$${total} to customer \\d+ for order ${id}\\?`)).first();
  expect(before).toHaveLength(100);
  expect(due.length).toBeGreaterThan(5);
  expect(before).toContainEqual(expect.objectContaining({ status: "late", total: 20 }));

  await say("Refund every late order under $20");
  await question(due[0]).waitFor();
  expect(await readTable(page)).toEqual(before);
  await chat.getByRole("button", { name: "Approve" }).click();
  await question(due[1]).waitFor();
  expect(await readTable(page)).toEqual(after([due[0]]));

  await chat.getByRole("checkbox").check();
  await chat.getByRole("button", { name: "Approve" }).click();
  await chat.getByText(`I refunded ${due.length} orders.`).first().waitFor();
  expect(await readTable(page)).toEqual(after(due));
  expect(model.requests[0].messages[0].matches).toContain("/scenarios/refund-late-orders.md");
  expect(JSON.stringify(model.requests[1].results)).toContain("Do the whole job in one script");

  await page.reload();
  expect(await readTable(page)).toEqual(after(due));
  await page.getByRole("button", { name: "Reset the orders" }).click();
  expect(await readTable(page)).toEqual(before);
});

test("an order can't be refunded twice, even by calls that were approved together", async () => {
  const code = `
    const twice = [1100, 1100].map((id) => rtcAgent.orders.refund({ id }));
    return (await Promise.allSettled(twice)).map((one) => one.reason?.message ?? "refunded");`;
  const model = scriptedModel([call("script", { code }), "Finished."]);
  const { chat, say } = await visit(browser, "/back-office", { model });
  await say("Refund order 1100");
  await chat.getByRole("checkbox").check();
  await chat.getByRole("button", { name: "Approve" }).click();
  await chat.getByText("Finished.").first().waitFor();
  expect(model.requests[1].results[0].result).toEqual([
    "refunded",
    expect.stringContaining("Order 1100 is already refunded"),
  ]);
});

test("shipping reports its progress, and a bad number ships nothing", async () => {
  const model = scriptedModel([
    call("orders.list", { status: "processing" }),
    ({ results }) => call("orders.ship", { ids: [results[0].result[0].id, 5] }),
    () => call("orders.ship", { ids: model.requests[1].results[0].result.map(({ id }) => id) }),
    call("reports.byStatus"),
    "All shipped.",
  ]);
  const { page, chat, say } = await visit(browser, "/back-office", { model });
  const progress = await chat.evaluateHandle(({ client }) => {
    const seen = [];
    client.on("function:progress", ({ progress }) => seen.push(progress));
    return seen;
  });
  const waiting = (await readTable(page)).filter(({ status }) => status === "processing").length;

  await say("Ship everything that is waiting");
  await chat.getByText("All shipped.").first().waitFor();
  expect(model.requests[2].results[0].error).toContain("There is no order 5");
  expect(await progress.evaluate((seen) => [seen.length, seen.at(-1)])).toEqual([waiting, 100]);
  expect(await page.locator("main [role=status]").innerText()).toBe(`Orders shipped: ${waiting}.`);
  expect(model.requests[4].results[0].result[0]).toMatchObject({ status: "processing", count: 0 });
});

test("a script that follows the refund workflow goes on after a decline", async () => {
  const code = `
    const declined = [];
    for (const id of [1100, 1099]) {
      try { await rtcAgent.orders.refund({ id }); }
      catch (error) { if (error.code !== "declined") throw error; declined.push(id); }
    }
    return declined;`;
  const model = scriptedModel([
    call("read_docs", { path: "/scenarios/refund-late-orders.md" }),
    call("script", { code }),
    ({ results }) => `You declined ${results[0].result}.`,
  ]);
  const { page, chat, say } = await visit(browser, "/back-office", { model });
  await say("Refund the last two");
  await chat.getByRole("button", { name: "Decline" }).click();
  await chat.getByText("for order 1099?").first().waitFor();
  await chat.getByRole("button", { name: "Approve" }).click();
  await chat.getByText("You declined 1100.").first().waitFor();
  const refunded = (await readTable(page)).filter(({ status }) => status === "refunded");
  expect(refunded.map(({ id }) => id)).toEqual([1099]);
  expect(model.requests[1].results[0].result).toMatch(/"declined".*go on with the next/);
});

test("the status line says so when shipping is stopped", async () => {
  const model = scriptedModel([
    call("orders.list", { status: "processing" }),
    ({ results }) => call("orders.ship", { ids: results[0].result.map(({ id }) => id) }),
  ]);
  const { page, chat, say } = await visit(browser, "/back-office", { model });
  await chat.evaluate(({ client }) => void client.on("function:progress", () => client.stop()));
  await say("Ship everything that is waiting");
  await expect.poll(() => page.locator("main [role=status]").innerText()).toMatch(/was stopped/);
  expect(await readTable(page)).toContainEqual(expect.objectContaining({ status: "processing" }));
});
