import { scriptedModel } from "pagehand/testing";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { serveAgent } from "../support/agent.js";
import { launchBrowser } from "../support/browser.js";
import { serveSite } from "../support/site.js";

/** Allows nothing inline and no `eval`. Images are allowed, so that one that loads is seen. */
export const STRICT_CSP =
  "default-src 'self'; script-src 'self' 'wasm-unsafe-eval' http://127.0.0.1:*; worker-src blob:; connect-src http://127.0.0.1:*; img-src *";

export const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };

/** A model's reply that waits until the test lets it go. */
export function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

/** The name of the chat's control that has the focus, if one has. */
export const focused = (page) =>
  page.evaluate(() => {
    const node = document.querySelector("rtc-agent").shadowRoot.activeElement;
    return node && (node.ariaLabel ?? node.textContent.trim());
  });

/** Where to press to hit a control. */
export async function middleOf(locator): Promise<[number, number]> {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

/** Gives a test file one browser, and each test a real server and a page under a strict CSP. */
export function setUpChats() {
  let browser: Awaited<ReturnType<typeof launchBrowser>>;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());

  /** In `html` and `script`, SERVER stands for the server's address, and `agent` is the element. */
  return async function openChat({
    replies = () => "Hello.",
    html = `<rtc-agent server-url="SERVER" open></rtc-agent>`,
    script = "",
    imports = `import "pagehand/element"; import * as pagehand from "pagehand";`,
    server: options = {},
    context: contextOptions = {},
    files = {},
    csp = STRICT_CSP,
    nextHtml = html,
  } = {}) {
    const model = scriptedModel(replies);
    const server = await serveAgent({ model, ...options });
    const fill = (text) => text.replaceAll("SERVER", server.url);
    const source = {
      html: `<main><h1>Shop</h1>${fill(html)}</main>`,
      script: fill(`${imports} const agent = document.querySelector("rtc-agent"); ${script}`),
    };
    const site = await serveSite(
      { "/": source, "/next": { ...source, html: `<main><h1>Next</h1>${fill(nextHtml)}</main>` } },
      {
        headers: { "content-security-policy": csp },
        fallback({ url }, response) {
          const type = url.endsWith(".css") ? "text/css" : "text/plain";
          response.writeHead(url in files ? 200 : 404, { "content-type": type }).end(files[url]);
        },
      },
    );
    const context = await browser.newContext(contextOptions);
    onTestFinished(async () => {
      await context.close();
      await Promise.all([site.close(), server.close()]);
    });

    const page = await context.newPage();
    page.setDefaultTimeout(20_000);
    const problems: string[] = [];
    const requests: string[] = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("request", (request) => requests.push(request.url()));
    await page.exposeFunction("reportViolation", (text) => problems.push(text));
    await page.addInitScript(`addEventListener("securitypolicyviolation", (event) =>
      reportViolation(event.violatedDirective + " " + event.blockedURI))`);
    await page.goto(site.url);

    const part = (name) => page.locator(`[part~="${name}"]`);
    const input = page.getByRole("textbox", { name: "Message" });
    const say = async (text) => {
      await input.fill(text);
      await input.press("Enter");
    };
    const sees = (text) => page.getByText(text).first().waitFor();
    return { page, model, server, site, problems, requests, part, input, say, sees };
  };
}
