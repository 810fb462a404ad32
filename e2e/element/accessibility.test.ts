import axe from "axe-core";
import { call } from "pagehand/testing";
import { expect, it } from "vitest";
import { silentLogger } from "../support/agent.js";
import { focused, PHONE, setUpChats } from "./chat.js";

const openChat = setUpChats();

const RICH = `# Orders\n\nSee **this** [link](https://example.com) and \`code\`.\n\n> Quote\n\n- [x] One\n- Two
\n| A | B |\n|---|---|\n| 1 | 2 |\n\n\`\`\`js\n${"long(); ".repeat(30)}\n\`\`\`\n\nThe end.`;

const APP = {
  html: `<rtc-agent server-url="SERVER" suggestions="Pay"></rtc-agent>`,
  script: `agent.agentConfig = { name: "App", groups: [{ name: "bill", functions: [
    { name: "pay", description: "Pay a bill", requiresApproval: true, handler: () => ({ paid: true }) },
    { name: "wait", description: "Wait", handler: (_, onProgress) => new Promise(() => onProgress(30)) },
  ] }] };`,
  server: { logger: silentLogger },
  replies({ userText, step }) {
    if (userText === "Fail") throw new Error("Down");
    if (userText === "Wait") return call("bill.wait");
    if (userText === "Script")
      return call("script", { code: "await rtcAgent.bill.pay({ id: 1 })" });
    return step
      ? RICH
      : { calls: [{ name: "bill.pay", arguments: { id: 7 } }, { name: "missing" }] };
  },
};

it.each(["light", "dark"])(
  "has no axe violation in any state of the %s theme",
  async (colorScheme) => {
    const { page, part, say, sees } = await openChat({
      ...APP,
      context: { colorScheme, reducedMotion: "reduce" },
    });
    await page.evaluate(axe.source);
    const check = async (state) => {
      const { violations } = await page.evaluate("axe.run()");
      const found = violations.flatMap(({ id, nodes }) =>
        nodes.map(({ html }) => `${id}: ${html}`),
      );
      expect.soft(found, state).toEqual([]);
    };

    await part("launcher").waitFor();
    await check("closed");
    await part("launcher").click();
    await part("welcome").waitFor();
    await check("welcome");
    await part("suggestion").click();
    await part("approval").waitFor();
    await check("approval");
    await part("approve").click();
    await sees("The end.");
    await check("reply");
    await part("call").first().getByRole("button").click();
    await check("open card");
    await say("Script");
    await part("approval").getByRole("checkbox").waitFor();
    await check("script");
    await say("Fail");
    await part("error").waitFor();
    await check("error");
    await part("history").click();
    await part("conversation").waitFor();
    await check("history");
    await part("delete").click();
    await sees("Delete “Pay”?");
    await check("deleting");
    await part("back").click();
    await say("Wait");
    await page.getByRole("progressbar").waitFor();
    await say("Later");
    await sees("Queued");
    await check("progress");
    await page.context().setOffline(true);
    await part("stop").click();
    await part("offline").waitFor();
    await check("offline");
    await page.setViewportSize(PHONE.viewport);
    await check("phone");
    await page.evaluate(`document.querySelector("rtc-agent").inline = true`);
    await check("inline");
  },
  120_000,
);

it("works by keyboard alone", async () => {
  const { page, part, sees } = await openChat(APP);
  const { keyboard } = page;
  const expectFocus = (name) => expect.poll(() => focused(page)).toMatch(name);
  async function activate(name, key = "Shift+Tab") {
    for (let presses = 0; presses < 40 && !name.test(await focused(page)); presses++)
      await keyboard.press(key);
    await expectFocus(name);
    await expect.poll(() => page.locator("[aria-disabled]").count()).toBe(0);
    await keyboard.press("Enter");
  }

  await activate(/Open Assistant/, "Tab");
  await expectFocus("Message");
  await activate(/^Pay$/);
  await part("approval").waitFor();
  await expectFocus("Message");
  await activate(/^Approve$/);
  await sees("The end.");
  await keyboard.type("Wait\n");
  await page.getByRole("progressbar").waitFor();
  await activate(/^Stop$/, "Tab");
  await sees("Stopped");
  await expectFocus("Message");

  await activate(/^New chat$/);
  await sees("How can I help?");
  await activate(/^History$/);
  await part("conversation").waitFor();
  await activate(/^Pay/, "Tab");
  await sees("The end.");
  await activate(/^History$/);
  await part("conversation").waitFor();
  await activate(/^Delete “Pay”$/, "Tab");
  await expectFocus("Cancel");
  await activate(/^Delete$/, "Tab");
  await sees("No conversations yet");
  await expectFocus("Back to the chat");
  await keyboard.press("Escape");
  await expectFocus("Message");
  await keyboard.press("Escape");
  await expectFocus("Open Assistant");
});

it("keeps the focus in the panel while it covers a phone's screen", async () => {
  const { page, part } = await openChat({ ...APP, context: PHONE });
  await part("launcher").click();
  await expect.poll(() => focused(page)).toBe("Message");
  await page.keyboard.press("Tab");
  await expect.poll(() => focused(page)).toBe("New chat");
  await page.keyboard.press("Shift+Tab");
  await expect.poll(() => focused(page)).toBe("Message");
});
