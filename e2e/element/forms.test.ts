import { call } from "pagehand/testing";
import { expect, it } from "vitest";
import { PHONE, setUpChats } from "./chat.js";

const openChat = setUpChats();

const script = `const list = { type: "array", items: { type: "string" } };
  agent.registry.register({ name: "send", description: "Sends",
  parameters: { type: "object", additionalProperties: true, properties: { files: list, copies: list } },
  confirm: () => "Send it?", handler(params) { window.ran = params; } });`;

it("takes a number as it is typed, asks about one with two meanings, and keeps the others exact", async () => {
  const proposed = { amount: 1.234, count: 1, rate: 0.1 + 0.2, note: "a\r\nb" };
  const { page, sees, part } = await openChat({
    html: `<rtc-agent server-url="SERVER" lang="de" open></rtc-agent>`,
    replies: [call("send", proposed), "Sent."],
    script,
  });
  const type = async (label, text) => {
    await page.getByLabel(label).clear();
    await page.getByLabel(label).pressSequentially(text);
  };
  await part("input").fill("Send");
  await part("input").press("Enter");
  expect(await page.getByLabel("Amount").inputValue()).toBe("1,234");
  expect(await page.getByLabel("Note").inputValue()).toBe("a\nb");
  await type("Amount", "1.234");
  await part("approve").click();
  await sees("Schreiben Sie 1234 oder 1,234.");
  await type("Amount", "1.200,5");
  await type("Count", "١٢٣");
  await part("approve").click();
  await sees("Send it?");
  await part("approve").click();
  await expect
    .poll(() => page.evaluate("window.ran"))
    .toEqual({ ...proposed, amount: 1200.5, count: 123 });
});

it("says on a small phone that an approval goes on below, until its end is in view", async () => {
  const proposed = { id: 7, to: "a@b.co", amount: 10, a: "1", b: "2", c: "3", cc: "boss@x.co" };
  const { page, say, part } = await openChat({
    replies: [call("send", proposed), "Sent."],
    context: { ...PHONE, viewport: { width: 360, height: 640 } },
    script,
  });
  const isAboveButtons = async (locator) => {
    const { y, height } = await locator.boundingBox();
    return y + height <= (await part("approve").boundingBox()).y;
  };
  await say("Send");
  await part("more-below").waitFor();
  expect(await isAboveButtons(part("more-below"))).toBe(true);
  expect(await isAboveButtons(page.getByLabel("Cc"))).toBe(false);
  const scroll = page.locator(".dock .scroll");
  await part("more-below").tap();
  await expect.poll(() => scroll.evaluate((box) => box.scrollTop)).toBeGreaterThan(0);
  await scroll.press("End");
  await part("more-below").waitFor({ state: "hidden" });
  expect(await isAboveButtons(page.getByLabel("Cc"))).toBe(true);
});

it("shows a file by its name, in the approval and on the finished card", async () => {
  const ids = [];
  function sendFirst({ messages }) {
    ids.push(...Array.from(messages[0].context.matchAll(/"id":"(.+?)"/g), ([, id]) => id));
    return call("send", {
      receipt: ids[0],
      files: [ids[1]],
      copies: ids.toReversed(),
      nested: [{ id: ids[0] }],
    });
  }
  const { page, say, sees, part } = await openChat({ replies: [sendFirst, "Sent."], script });
  const file = (name) => ({ name, mimeType: "text/csv", buffer: Buffer.from("1") });
  await page.locator("input[type=file]").setInputFiles([file("may.csv"), file("june.csv")]);
  await say("Send");
  const receipt = page.getByLabel("Receipt");
  expect(await receipt.locator("option:checked").textContent()).toBe("may.csv");
  expect(await page.getByRole("checkbox", { name: "june.csv" }).isChecked()).toBe(true);
  expect(await page.locator("[data-kind=json] .form-help").innerText()).toBe("may.csv");
  await receipt.selectOption("june.csv");
  await page.getByLabel("Copies").fill(ids[0]);
  await page.getByRole("button", { name: "Review changes" }).click();
  await sees("Send it?");
  await part("approve").click();
  await sees("Sent.");
  expect(await page.evaluate("window.ran")).toMatchObject({
    receipt: ids[1],
    files: [ids[1]],
    copies: [ids[0]],
  });
  expect(await part("call").innerText()).toContain("Receipt: june.csv");
});
