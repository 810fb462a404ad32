import { describe, expect, it } from "vitest";
import { gate, setUpChats } from "./chat.js";

const openChat = setUpChats();

it("shows a call as it is written, and gives the app's render only whole arguments", async () => {
  const { open, opened } = gate();
  const { page, say, sees, part } = await openChat({
    replies: [
      async ({ onCall }) => {
        onCall(0, { name: "saveNote", arguments: '{"note":"Buy mo' });
        await opened;
        return { calls: [{ name: "saveNote", arguments: { note: "Buy more tea" } }] };
      },
      "Saved.",
    ],
    script: `window.drawn = new Set();
      agent.registry.register({ name: "saveNote", description: "Save", handler() {},
        render: (call) => drawn.add(call.arguments.note) && "Noted" });`,
  });
  await say("Note it");
  expect(await part("call").innerText()).toMatch(/Save note\s+Note: Buy mo\s+Preparing/);
  open();
  await sees("Saved.");
  expect([await part("call").count(), await part("custom-call").count()]).toEqual([0, 1]);
  expect(await page.evaluate("[...drawn]")).toEqual(["Buy more tea"]);
});

it("folds reasoning, keeps it open as it grows, and has all of it after a reload", async () => {
  const { open, opened } = gate();
  const { page, say, sees, part } = await openChat({
    server: { showReasoning: true },
    replies: [
      async ({ onReasoning }) => {
        onReasoning("Two and two");
        await opened;
        return { reasoning: "Two and two make four.", text: "Four." };
      },
    ],
  });
  await say("2 + 2?");
  expect((await part("reasoning").innerText()).trim()).toBe("Thinking…");
  // With no other key between them, two quick Enters would count as one double press.
  await page.keyboard.press("Shift+Tab");
  await part("reasoning").getByRole("button").press("Enter");
  await sees("Two and two");
  open();
  await sees("make four.");

  await page.reload();
  await page.getByRole("button", { name: "Reasoning", expanded: false }).click();
  await sees("Two and two make four.");
});

describe("a link in a reply", () => {
  it("goes to the app's router, unless it is the browser's to follow", async () => {
    const { page, say, site } = await openChat({
      replies: () =>
        `[order](/next?id=1#top) [file](/a.pdf) [jane](/users/jane.doe) [sheet](/Q4.XLSX) [here](#top) [slashes](${site.url}//a.test/) [away](https://a.test/)`,
      // Notes what the browser would have followed, and keeps it from doing so.
      script: `window.went = [];
        agent.client.registerNavigationFunction((path) => went.push(path), [{ name: "next", path: "/next" }]);
        addEventListener("click", (event) => {
          if (!event.defaultPrevented) went.push("browser");
          event.preventDefault();
        });`,
    });
    await say("Where?");
    const press = async (name, options = {}) => {
      await page.getByRole("link", { name }).dispatchEvent("click", options);
      return page.evaluate("went.splice(0)");
    };
    expect(await press("jane")).toEqual(["/users/jane.doe"]);
    expect(await press("sheet")).toEqual(["browser"]);
    expect(await press("order")).toEqual(["/next?id=1#top"]);
    for (const key of ["ctrlKey", "metaKey", "shiftKey", "altKey"])
      expect(await press("order", { [key]: true }), key).toEqual(["browser"]);
    for (const name of ["file", "here", "slashes", "away"])
      expect(await press(name), name).toEqual(["browser"]);
  });
});

it("explains each of the model's failures by its code", async () => {
  const { say, sees } = await openChat({ replies: [{ text: "", finish: "filtered" }] });
  await say("Hi");
  await sees("The assistant can't answer this.");
});
