import { readFile } from "node:fs/promises";
import { call, scriptedModel } from "pagehand/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { launchBrowser } from "../support/browser.js";
import { dropFiles } from "../support/drop-files.js";
import { visit } from "./visit.js";

let browser: Awaited<ReturnType<typeof launchBrowser>>;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser.close());

const ordersThatAre = (page, status) =>
  page
    .locator("tbody tr")
    .filter({ has: page.getByRole("cell", { name: status, exact: true }) })
    .evaluateAll((rows) => rows.map(({ cells }) => Number(cells[0].textContent)));

/** Written as a model would, from the id that it was given with the message. */
function shipScript({ messages }) {
  const told = JSON.stringify(messages[0]).replaceAll("\\", "");
  const [, id] = /"id":"([\w-]+)","name":"to-ship.csv"/.exec(told);
  const code = `
    const rows = (await readAttachment("${id}")).trim().split("\\n").slice(1);
    return rtcAgent.orders.ship({ ids: rows.map(Number) });`;
  return call("script", { code });
}

test("staff drop in a CSV of order numbers, one script ships them, and Undo takes that back", async () => {
  const model = scriptedModel([
    shipScript,
    ({ results }) => `Shipped ${results[0].result.shipped}.`,
  ]);
  const { page, chat, open, say } = await visit(browser, "/back-office", { model });
  const [spared, ...listed] = await ordersThatAre(page, "processing");
  expect(listed.length).toBeGreaterThan(1);

  await open();
  const fromExcel = `\ufeffOrder\r\n${listed.join("\r\n")}\r\n`;
  await dropFiles(chat.getByRole("textbox"), { "to-ship.csv": fromExcel });
  await chat.locator("[part=attachment]", { hasText: "to-ship.csv" }).waitFor();
  await say("Ship these");
  await chat.getByText(`Shipped ${listed.length}.`).first().waitFor();

  expect(await ordersThatAre(page, "processing")).toEqual([spared]);
  expect(await ordersThatAre(page, "shipped")).toEqual(expect.arrayContaining(listed));
  expect(await chat.locator("[part=call]").count()).toBe(1);

  await page.reload();
  await chat.getByRole("button", { name: "Undo: Script" }).click();
  await chat.getByText("Undone", { exact: true }).waitFor();
  expect(await ordersThatAre(page, "processing")).toEqual([spared, ...listed]);
  await expect.poll(() => page.locator("main [role=status]").innerText()).toBe("That was undone.");
});

test("staff export a report as a download, which is still there after a reload", async () => {
  const model = scriptedModel([call("reports.exportOrders", { status: "late" }), "Here it is."]);
  const { page, chat, say } = await visit(browser, "/back-office", { model });
  const late = await ordersThatAre(page, "late");
  await say("Export the late orders");
  await chat.getByText("Here it is.").first().waitFor();
  await page.reload();

  const downloading = page.waitForEvent("download");
  await chat.getByRole("button", { name: "Download “late-orders.csv”" }).click();
  const download = await downloading;
  const [heading, ...rows] = (await readFile(await download.path(), "utf8")).trim().split("\r\n");
  expect(download.suggestedFilename()).toBe("late-orders.csv");
  expect(heading).toBe("id,placed,customer,status,total");
  expect(rows.map((row) => Number.parseInt(row, 10))).toEqual(late);
  expect(JSON.stringify(model.requests[1].results)).not.toContain(rows[0]);
});
