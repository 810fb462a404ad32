import { expect, onTestFinished } from "vitest";
import { serveShop } from "../../examples/shop/serve-shop.js";

export function startShop(model) {
  return serveShop({ model, database: ":memory:", limits: { shutdownMs: 0 } });
}

/**
 * Opens a page as a new visitor, in `shop` or in a new one with `model`. The test fails if the page
 * logs an error or a warning, throws, or breaks its Content Security Policy.
 */
export async function visit(browser, path, { model, shop: given, ...options }) {
  const shop = given ?? (await startShop(model));
  const context = await browser.newContext({
    baseURL: shop.url,
    viewport: { width: 1280, height: 800 },
    reducedMotion: "reduce",
    ...options,
  });
  const page = await context.newPage();
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => {
    if (["error", "warning"].includes(message.type())) problems.push(message.text());
  });
  await page.addInitScript(() => {
    addEventListener("securitypolicyviolation", (event) =>
      console.error(`${event.effectiveDirective} blocked ${event.blockedURI}`),
    );
  });
  onTestFinished(async () => {
    await context.close();
    if (!given) await shop.close();
    expect(problems).toEqual([]);
  });
  await page.goto(path);

  const chat = page.locator("rtc-agent");
  const open = async () => {
    if (!(await chat.evaluate((element) => element.open)))
      await chat.getByRole("button", { name: "Open Shop assistant" }).click();
  };
  return {
    page,
    chat,
    problems,
    open,
    async say(text) {
      await open();
      await chat.getByRole("textbox").fill(text);
      await page.keyboard.press("Enter");
    },
  };
}
