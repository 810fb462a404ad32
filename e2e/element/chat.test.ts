import { call } from "pagehand/testing";
import { describe, expect, it } from "vitest";
import { gate, PHONE, setUpChats } from "./chat.js";

const openChat = setUpChats();
const echo = ({ userText }) => `Echo ${userText}`;
const lines = (count) => Array.from({ length: count }, (_, index) => `Line ${index}\n\n`);

describe("the composer", () => {
  it("sends on Enter, but not with Shift, during composition or when empty", async () => {
    const { page, input, sees, model } = await openChat({ replies: echo });
    await input.press("Enter");
    await input.pressSequentially("a");
    await input.press("Shift+Enter");
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Input.imeSetComposition", {
      text: "ni",
      selectionStart: 2,
      selectionEnd: 2,
    });
    await devtools.send("Input.dispatchKeyEvent", {
      type: "rawKeyDown",
      key: "Enter",
      windowsVirtualKeyCode: 13,
    });
    await devtools.send("Input.insertText", { text: "你" });
    expect(await input.inputValue()).toBe("a\n你");
    await input.press("Enter");
    await sees("Echo a");
    expect(model.requests.map(({ userText }) => userText)).toEqual(["a\n你"]);
  });

  it("queues a message that is written during a turn, and stops a turn", async () => {
    const { say, sees, part } = await openChat({
      replies: [{ text: lines(5_000), delayMs: 20 }, echo],
    });
    await say("First");
    await sees("Line 1");
    await say("Second");
    await sees("Queued");
    await part("stop").click();
    await sees("Stopped");
    await sees("Echo Second");
  });

  it("gives back a message that is too long", async () => {
    const { say, sees, input, part } = await openChat();
    const text = "x".repeat(32_001);
    await say(text);
    await sees("Your message wasn't sent");
    await expect.poll(() => input.inputValue()).toBe(text);
    expect(await part("retry").count()).toBe(0);
  });

  it("gives back a message that is over the rate limit", async () => {
    const { say, sees, input } = await openChat({ server: { limits: { turnsPerMinute: 1 } } });
    await say("One");
    await sees("Hello.");
    await say("Two");
    await sees("Your message wasn't sent");
    await expect.poll(() => input.inputValue()).toBe("Two");
  });

  it("retries a failed turn", async () => {
    const { say, sees, part, input } = await openChat({
      replies: [() => Promise.reject(new Error("Down")), echo],
      server: { logger: { info() {}, warn() {}, error() {} } },
    });
    await say("Hi");
    await part("retry").click();
    await sees("Echo Hi");
    expect(await part("error").count()).toBe(0);
    expect(await input.inputValue()).toBe("");
  });

  it("shows that it is offline, and sends once it isn't", async () => {
    const { page, say, sees, part } = await openChat({ replies: echo });
    await say("One");
    await sees("Echo One");
    await page.context().setOffline(true);
    await say("Two");
    await part("offline").waitFor();
    await page.context().setOffline(false);
    await sees("Echo Two");
    expect(await part("offline").count()).toBe(0);
  });
});

describe("across page loads", () => {
  const html = `<rtc-agent server-url="SERVER"></rtc-agent>`;

  it("stays open with its draft, and its turn goes on", async () => {
    const reply = gate();
    const { page, part, say, sees, input } = await openChat({
      html,
      replies: [() => reply.opened.then(() => call("leave")), "Arrived."],
      script: `agent.client.registerFunction("leave", () => { location.href = "/next"; }, { description: "Leave" });`,
    });
    await part("launcher").click();
    await say("Go");
    await input.fill("Half a thought");
    reply.open();
    await sees("Arrived.");
    expect(page.url()).toContain("/next");
    expect(await input.inputValue()).toBe("Half a thought");
    await part("close").click();
    await page.reload();
    await part("launcher").waitFor();
  });

  it("forgets the draft and closes on signing out", async () => {
    const { page, part, input } = await openChat({ html });
    await part("launcher").click();
    await input.fill("Private");
    await page.getByRole("heading", { name: "Shop" }).click();
    await page.evaluate(
      `document.querySelector("rtc-agent").client.reset(); location.href = "/next"`,
    );
    await page.waitForURL("**/next");
    await part("launcher").click();
    await part("welcome").waitFor();
    expect(await input.inputValue()).toBe("");
    expect(await page.evaluate("JSON.stringify(sessionStorage)")).not.toContain("Private");
  });

  it("shows the next user nothing of the last one", async () => {
    const { page, part, say, sees, input } = await openChat({
      html,
      server: { authenticate: (request) => ({ id: request.headers.get("authorization") }) },
      script: `agent.client = new pagehand.AgentClient({ baseUrl: "SERVER", getToken: () => location.pathname === "/" ? "ann" : "bob" });`,
    });
    await part("launcher").click();
    await say("Hi");
    await sees("Hello.");
    await input.fill("Private");
    await page.evaluate(`location.href = "/next"`);
    await page.waitForURL("**/next");
    await part("launcher").click();
    await sees("How can I help?");
    // Before anything is typed, which would replace a draft that had leaked.
    expect(await input.inputValue()).toBe("");
    await say("Hi again");
    await sees("Hello.");
    expect(await part("user-message").allTextContents()).toEqual(["Hi again"]);
    expect(await page.evaluate("JSON.stringify(sessionStorage)")).not.toContain("Private");
  });

  it("stays open for a new user whose first message shows that the user has changed", async () => {
    let user = "ann";
    const { page, part, say, sees } = await openChat({
      html,
      replies: () => `Hello, ${user}.`,
      server: { authenticate: () => user },
    });
    await part("launcher").click();
    await say("Hi");
    await sees("Hello, ann.");
    await part("stop").waitFor({ state: "detached" });
    user = "bob";
    await say("Hi again");
    await sees("Hello, bob.");
    expect(await page.locator("rtc-agent").evaluate(({ open }) => open)).toBe(true);
    expect(await part("user-message").allTextContents()).toEqual(["Hi again"]);
  });
});

describe("history", () => {
  it("opens, starts and deletes conversations", async () => {
    const { page, part, say, sees } = await openChat({ replies: echo });
    for (const text of ["Apples", "Pears"]) {
      await part("new").click();
      await sees("How can I help?");
      await say(text);
      await sees(`Echo ${text}`);
    }
    await part("history").click();
    await page.getByRole("button", { name: /^Apples/ }).click();
    await sees("Echo Apples");
    expect(await page.getByText("Echo Pears").count()).toBe(0);

    await part("history").click();
    await page.getByRole("button", { name: "Delete “Apples”" }).click();
    await page.getByRole("button", { name: "Delete", exact: true }).click();
    await expect
      .poll(() => part("conversation").locator("bdi").allTextContents())
      .toEqual(["Pears"]);
    await expect.poll(() => part("conversation").count()).toBe(1);
    await part("back").click();
    await sees("How can I help?");
  });

  it("doesn't stay on show when the app brings another client", async () => {
    const { page, part, say, sees } = await openChat({
      replies: echo,
      script: `window.switchUser = () => {
        agent.client = new pagehand.AgentClient({ baseUrl: "SERVER", storageKey: "bob", visitorSecret: "b".repeat(32) });
      };`,
    });
    await say("Apples");
    await sees("Echo Apples");
    await part("new").click();
    await sees("How can I help?");
    await part("history").click();
    await part("conversation").waitFor();
    await page.evaluate("switchUser()");
    await sees("How can I help?");
    expect(await page.getByText("Apples").count()).toBe(0);
  });
});

describe("scrolling", () => {
  const position = (log) =>
    log.evaluate(({ scrollTop, scrollHeight, clientHeight }) => ({
      top: scrollTop,
      height: scrollHeight,
      toEnd: scrollHeight - scrollTop - clientHeight,
    }));

  it("follows the stream only while the reader is at the end", async () => {
    const { page, say, sees, part } = await openChat({
      replies: [{ text: lines(5_000), delayMs: 15 }],
    });
    const log = part("messages");
    await say("Go");
    await sees("Line 40");
    await expect.poll(async () => (await position(log)).toEnd).toBeLessThan(2);

    await log.hover();
    await page.mouse.wheel(0, -5_000);
    await part("latest").waitFor();
    const { top, height } = await position(log);
    await expect.poll(async () => (await position(log)).height).toBeGreaterThan(height + 300);
    expect((await position(log)).top).toBeLessThanOrEqual(top);

    await part("latest").click();
    await expect.poll(async () => (await position(log)).top).toBeGreaterThan(height + 600);
  });

  it("adds earlier messages at the top without moving what is being read", async () => {
    const { page, part, sees } = await openChat({ replies: echo });
    await page.evaluate(`(async () => { for (let n = 0; n < 25; n++)
      await document.querySelector("rtc-agent").client.sendMessage("Number " + n); })()`);
    await page.reload();
    await sees("Echo Number 24");
    expect(await part("message").count()).toBe(20);
    const anchor = await page.getByText("Echo Number 15").elementHandle();
    const before = await anchor.evaluate((node) => {
      node.closest("[part=messages]").scrollTop = 0;
      return node.getBoundingClientRect().top;
    });
    await expect.poll(() => part("message").count()).toBe(40);
    expect(Math.abs((await anchor.boundingBox()).y - before)).toBeLessThan(2);
  });

  it("takes typing while 5,000 chunks arrive without a pause", async () => {
    const text = Array.from({ length: 5_000 }, (_, index) => `${index} `);
    const { page, say, input, problems } = await openChat({ replies: [{ text }] });
    await say("Go");
    await page.keyboard.type("still typing");
    await expect
      .poll(async () => (await page.locator(".markdown").textContent()).trim())
      .toBe(text.join("").trim());
    expect(await input.inputValue()).toBe("still typing");
    expect(problems).toEqual([]);
  });
});

describe("looks", () => {
  it("sends a suggestion, and shows the app's label, welcome, slots and strings", async () => {
    const { page, sees, part } = await openChat({
      replies: echo,
      html: `<rtc-agent server-url="SERVER" open app-label="Grocer" welcome="Hungry?" suggestions="Apples | Pears">
        <p slot="footer">Check the prices.</p></rtc-agent>`,
      script: `agent.strings = { send: "Go" };`,
    });
    await page.getByRole("dialog", { name: "Grocer" }).getByText("Hungry?").waitFor();
    await sees("Check the prices.");
    expect(await part("send").getAttribute("aria-label")).toBe("Go");
    await page.getByRole("button", { name: "Pears" }).click();
    await sees("Echo Pears");
  });

  it("speaks the language of the page, or its own", async () => {
    const { page, sees } = await openChat();
    await page.evaluate(`document.documentElement.lang = "zh-CN"`);
    await sees("有什么可以帮你？");
    await page.evaluate(`document.querySelector("rtc-agent").lang = "en"`);
    await sees("How can I help?");
  });

  it("changes the language of a code block's button too", async () => {
    const { page, say, part } = await openChat({ replies: () => "```\nnpm test\n```" });
    await say("How?");
    await part("regenerate").waitFor();
    await page.evaluate(`document.documentElement.lang = "de"`);
    await page.locator(".code button", { hasText: "Kopieren" }).waitFor();
  });

  it("mirrors itself on a right-to-left page", async () => {
    const { page, say, sees, part } = await openChat();
    await page.evaluate(`document.dir = "rtl"`);
    await say("مرحبا");
    await sees("Hello.");
    const left = async (name) => (await part(name).boundingBox()).x;
    expect(await left("panel")).toBe(20);
    expect(await left("send")).toBeLessThan(await left("input"));
    expect(await left("user-message")).toBeLessThan(60);
  });

  it("fills a phone's screen", async () => {
    const { part } = await openChat({ context: PHONE });
    await expect.poll(() => part("panel").boundingBox()).toEqual({ x: 0, y: 0, ...PHONE.viewport });
  });

  it.each(["light", "dark"])("changes no style of a %s page", async (colorScheme) => {
    const { page, say, sees, part } = await openChat({
      html: "<p>Text</p><button>Buy</button><input><table><tr><td>1</td></tr></table>",
      context: { colorScheme },
    });
    const styles = `[document.styleSheets.length, document.adoptedStyleSheets.length,
      ...[...document.querySelectorAll(":not(rtc-agent)")].map((node) =>
        [...node.computedStyleMap()].map(([name, value]) => name + ":" + value).join() +
          JSON.stringify(node.getBoundingClientRect()))]`;
    const before = await page.evaluate(styles);
    await page.evaluate(`document.querySelector("main").append(
      Object.assign(document.createElement("rtc-agent"), { open: true }))`);
    await part("panel").waitFor();
    await say("Hi");
    await sees("Your message wasn't sent");
    expect(await page.evaluate(styles)).toEqual(before);
  });

  it("follows the system's theme, the attribute, and the page's properties and parts", async () => {
    const { page, part } = await openChat({
      html: `<link rel="stylesheet" href="/app.css"><rtc-agent server-url="SERVER" open></rtc-agent>`,
      files: { "/app.css": ":root { --rtc-accent: teal } ::part(title) { color: red }" },
      context: { colorScheme: "dark" },
    });
    const style = (name, property) =>
      part(name).evaluate((node, key) => getComputedStyle(node)[key], property);
    expect(await style("panel", "backgroundColor")).toBe("rgb(24, 24, 28)");
    await page.evaluate(`document.querySelector("rtc-agent").theme = "light"`);
    expect(await style("panel", "backgroundColor")).toBe("rgb(255, 255, 255)");
    expect(await style("avatar", "backgroundColor")).toBe("rgb(0, 128, 128)");
    expect(await style("title", "color")).toBe("rgb(255, 0, 0)");
  });
});
