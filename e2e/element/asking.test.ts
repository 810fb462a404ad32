import axe from "axe-core";
import { call } from "pagehand/testing";
import { expect, it } from "vitest";
import { PHONE, setUpChats } from "./chat.js";

const openChat = setUpChats();

const echo = ({ results }) => `Got ${JSON.stringify(results[0].result)}`;
const lastResult = (model) => JSON.parse(model.requests.at(-1).messages.at(-1).results[0].content);

async function violations(page) {
  // Buttons are dimmed for their first moment.
  await expect.poll(() => page.locator(".dock [aria-disabled]").count()).toBe(0);
  await page.evaluate(axe.source);
  const found = await page.evaluate(() => window.axe.run("rtc-agent"));
  return found.violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

it("a form keeps what was typed through a reload and a navigation, and checks it", async () => {
  const properties = {
    name: { type: "string", title: "Your name" },
    day: { type: "string", format: "date" },
    floor: { type: "integer", minimum: 0, default: 1 },
    lift: { type: "boolean" },
    extras: { type: "array", items: { enum: ["Assembly", "Gift wrap"] } },
  };
  const fields = { type: "object", properties, required: ["name", "day"] };
  const { page, say, sees, part, model, site, problems } = await openChat({
    replies: [call("ask_user", { question: "Where to?", fields }), echo],
    context: { ...PHONE, colorScheme: "dark" },
  });
  await say("Deliver it");
  await page.getByLabel("Your name").fill("Ada");
  await page.getByLabel("Gift wrap").check();
  await page.reload();
  await page.getByLabel("Lift").selectOption("No");
  await page.goto(`${site.url}/next`);
  await part("answer").tap();
  await sees("This is needed.");
  expect(await page.getByLabel("Day").evaluate((day) => day.matches(":focus"))).toBe(true);
  expect(await violations(page)).toEqual([]);
  await page.getByLabel("Day").fill("2027-03-04");
  await part("answer").tap();
  await sees("Got");
  const answer = { name: "Ada", day: "2027-03-04", floor: 1, lift: false, extras: ["Gift wrap"] };
  expect(lastResult(model).result).toEqual({ answer });
  await expect.poll(() => page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain("Ada");
  expect(problems).toEqual([]);
});

it("choices are picked by keyboard, or answered in the composer", async () => {
  const choices = ["<b>Red</b>", "Blue"];
  const ask = (question, multiple) => call("ask_user", { question, choices, multiple });
  const { page, say, sees, part } = await openChat({
    replies: [ask("One?", false), ask("Several?", true), ask("Other?", false), "Thanks."],
  });
  await say("Ask");
  await part("choice").first().waitFor();
  expect(await violations(page)).toEqual([]);
  await page.getByRole("button", { name: "Blue" }).press("Enter");
  await page.keyboard.press("Tab");
  for (const name of choices) await page.getByRole("checkbox", { name }).press("Space");
  await part("answer").click();
  await page.getByPlaceholder("Type your answer").waitFor();
  await part("question").getByText("Other?").waitFor();
  await say("Green");
  await sees("Thanks.");
  await page.reload();
  await sees("Thanks.");
  expect(await part("asked").allInnerTexts()).toEqual(["One?", "Several?", "Other?"]);
  expect(await part("answer-message").allInnerTexts()).toEqual([
    "Blue",
    "<b>Red</b>, Blue",
    "Green",
  ]);
});

it("an edit outlives a reload before it runs, and one while it runs", async () => {
  const proposed = { quantity: 1, to: { city: "Oslo" }, note: "a\r\nb", odd: [{ a: null }] };
  const { page, say, sees, part, model } = await openChat({
    replies: [call("order", proposed), "Ended."],
    script: `agent.registry.register({ name: "order", description: "Orders",
      parameters: { type: "object", properties: { quantity: { type: "integer", maximum: 9 } } },
      confirm({ quantity }) { if (quantity === 7) throw new Error("Only 5 are left."); return "Order " + quantity + "?"; },
      handler: (params) => new Promise(() => { window.ran = params; }) });`,
  });
  await say("Order");
  await sees("Order 1?");
  const quantity = page.getByLabel("Quantity");
  await quantity.fill("2");
  await sees("with your changes?");
  await part("revert").click();
  await sees("Order 1?");
  await quantity.fill("12");
  await part("approve").click();
  await sees("Enter 9 or less.");
  await quantity.fill("7");
  await part("approve").click();
  await sees("Only 5 are left.");
  expect(await violations(page)).toEqual([]);
  await quantity.fill("3");
  await page.reload();
  await page.getByLabel("To › City").fill("Bergen");
  await page.getByRole("button", { name: "Review changes" }).click();
  await sees("Order 3?");
  expect(await page.evaluate("window.ran")).toBeUndefined();
  await page.getByRole("button", { name: "Approve" }).click();
  const edited = { ...proposed, quantity: 3, to: { city: "Bergen" } };
  await expect.poll(() => page.evaluate("window.ran")).toEqual(edited);

  await page.reload();
  await sees("Ended.");
  expect(await part("call").innerText()).toMatch(/Quantity: 3.*You changed the details/s);
  expect(lastResult(model)).toMatchObject({
    status: "unknown",
    edited: expect.stringContaining("quantity from 1 to 3"),
  });
});
