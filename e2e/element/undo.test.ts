import axe from "axe-core";
import { call } from "pagehand/testing";
import { expect, it } from "vitest";
import { focused, PHONE, setUpChats } from "./chat.js";

const openChat = setUpChats();

const SCRIPT =
  "for (const id of [1, 2, 3]) await rtcAgent.shop.ship({ id }); await rtcAgent.shop.mail();";
const APP = {
  script: `window.undone = [];
    const undo = async ({ params: { id } }) => {
      undone.push(id);
      await window.held;
      if (id === 2) throw new Error("Order 2 has <b>left</b> the depot.");
    };
    const ship = { name: "ship", description: "Ships", handler: () => "ok", undo };
    const group = agent.registry.createGroup({ name: "shop", description: "Orders" });
    window.addShip = () => group.register(ship);
    group.register({ name: "mail", description: "Mails", handler: () => "ok" });
    group.register({ ...ship, name: "pack", render: () => "Packed" });
    window.removeShip = addShip();`,
  replies({ userText, step }) {
    if (step > 0) return `Finished ${userText}.`;
    return userText === "script"
      ? call("script", { code: SCRIPT })
      : call(`shop.${userText}`, { id: 7 });
  },
};

async function violations(page) {
  await page.evaluate(axe.source);
  const found = (await page.evaluate("axe.run()")).violations;
  return found.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

it("undoes a call by keyboard, keeps the focus in the chat, and remembers it after a reload", async () => {
  const { page, say, sees, part, problems } = await openChat(APP);
  await say("mail");
  await sees("Finished mail.");
  expect(await page.evaluate(() => customElements.get("pagehand-undo"))).toBeUndefined();

  await say("ship");
  await sees("Finished ship.");
  const button = page.getByRole("button", { name: /^Undo: .*ship/i, disabled: false });
  await page.evaluate("removeShip()");
  await button.press("Enter");
  await sees("can't be undone on this page");

  await page.evaluate("addShip(); void (window.held = new Promise((go) => (window.go = go)))");
  await button.click();
  await sees("Undoing…");
  expect(await violations(page)).toEqual([]);
  await page.evaluate("go()");
  await expect.poll(() => focused(page)).toBe("Undone");
  expect(await page.evaluate("undone")).toEqual([7]);

  await page.reload();
  await expect.poll(() => part("undo").innerText()).toBe("Undone");
  await say("pack");
  await sees("Finished pack.");
  await part("custom-call").getByRole("button", { name: "Undo" }).dblclick();
  await part("custom-call").getByText("Undone").waitFor();
  expect([await page.evaluate("undone"), problems]).toEqual([[7], []]);
});

it("says on a phone what a script's undo won't reach, and then what came of it", async () => {
  const context = { ...PHONE, colorScheme: "dark", reducedMotion: "reduce" };
  const { page, say, sees, part } = await openChat({ ...APP, context });
  await say("script");
  await sees(/Can't be undone: .*mail \(1\)/i);
  expect((await part("undo-button").boundingBox()).height).toBeGreaterThanOrEqual(40);
  await page.getByRole("button", { name: "Undo", disabled: false }).waitFor();
  expect(await violations(page)).toEqual([]);

  await part("undo-button").tap();
  await sees("Partly undone");
  expect(await part("undo").innerText()).toMatch(
    /2 undone · 1 failed\s+Shop: ship ID: 2 · Order 2 has <b>left<\/b> the depot\.\s+Can't be undone/,
  );
  expect(await page.evaluate("undone")).toEqual([3, 2, 1]);
  expect(await part("undo-button").count()).toBe(0);
  expect(await violations(page)).toEqual([]);
});

it("offers a replaced script's undo under the edited message, where it can be stopped and goes on", async () => {
  const { page, say, sees, part, problems } = await openChat(APP);
  const press = (name) => page.getByRole("button", { name, disabled: false }).click();
  await say("script");
  await sees("Finished script.");
  await part("edit").click();
  await page.getByRole("textbox", { name: "Edit" }).fill("mail");
  await page.keyboard.press("Enter");
  await sees("Finished mail.");

  await page.evaluate("void (window.held = new Promise((go) => (window.go = go)))");
  await press(/^Undo: /);
  await sees("3 left");
  expect(await violations(page)).toEqual([]);
  await press(/^Stop: /);
  await page.evaluate("go()");
  await sees("1 undone · 2 left");
  await part("undo-button").waitFor();
  expect(await page.evaluate("undone")).toEqual([3]);

  await page.reload();
  await press(/^Undo the rest/);
  await sees("2 undone · 1 failed");
  expect([await page.evaluate("undone"), problems]).toEqual([[2, 1], []]);
});

it("uses nothing up while the browser's storage fails", async () => {
  const { page, say, sees, part } = await openChat(APP);
  await say("script");
  await sees("Finished script.");
  await page.evaluate(`void (indexedDB.open = () => { throw new Error("Lost"); })`);
  await part("undo-button").click();
  await sees("Something went wrong.");
  await page.evaluate("delete indexedDB.open");
  await page.getByRole("button", { name: "Undo", disabled: false }).press("Enter");
  await sees("Partly undone");
  expect(await page.evaluate("undone")).toEqual([3, 2, 1]);
});

it("keeps nothing for an undo once the conversation is deleted, or the user signs out", async () => {
  const { page, say, part } = await openChat(APP);
  const countKept = () =>
    page.evaluate(async () => {
      const found = (await indexedDB.databases()).find(({ name }) => name.endsWith(":undo"));
      if (!found) return 0;
      const done = (request) =>
        new Promise((resolve) =>
          request.addEventListener("success", () => resolve(request.result)),
        );
      const database = await done(indexedDB.open(found.name));
      const count = await done(database.transaction("turns").objectStore("turns").count());
      database.close();
      return count;
    });
  const client = await page.evaluateHandle(() => document.querySelector("rtc-agent").client);

  for (const forget of [
    (it) => it.deleteConversation(it.getSnapshot().conversationId),
    (it) => it.reset(),
  ]) {
    await say("ship");
    await part("undo-button").waitFor();
    expect(await countKept()).toBeGreaterThan(0);
    await client.evaluate(forget);
    await expect.poll(countKept).toBe(0);
  }
});
