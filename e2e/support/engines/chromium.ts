import { launchBrowser } from "../browser.js";
import type { Driver } from "./driver.js";

export async function launchChromium(): Promise<Driver> {
  // Playwright turns telemetry and updates off. With no DNS, nothing else can call home either.
  const browser = await launchBrowser(["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]);
  const context = await browser.newContext();
  return {
    async openTab() {
      const page = await context.newPage();
      // Playwright's own `evaluate` loses track of a page that comes back from the cache.
      const devtools = await context.newCDPSession(page);
      return {
        async evaluate(expression) {
          const { result, exceptionDetails } = await devtools.send("Runtime.evaluate", {
            expression,
            awaitPromise: true,
          });
          if (exceptionDetails) throw new Error(exceptionDetails.exception?.description);
          return result.value;
        },
        navigate: async (url) => void (await devtools.send("Page.navigate", { url })),
        click: (x, y) => page.mouse.click(x, y),
        async press(chords) {
          for (const chord of chords) await page.keyboard.press(chord.join("+"));
        },
        screenshot: async () => (await devtools.send("Page.captureScreenshot")).data,
        close: () => page.close(),
      };
    },
    close: () => browser.close(),
  };
}
