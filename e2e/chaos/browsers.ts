// All that the chaos run asks of a browser, in Chromium and in the engines that WebDriver drives.
import { setTimeout } from "node:timers/promises";
import { openTab } from "../reliability/support/tab.js";
import { launchBrowser } from "../support/browser.js";
import { launchEngine } from "../support/engines/index.js";
import { until } from "../support/until.js";

interface ChaosTab {
  /** Runs a function in the current page. It may reject if that page goes away first. */
  run(fn, ...args): Promise<unknown>;
  /** `nameFor` is given the copied `sessionStorage`, and its answer is the copy's `tabName`. */
  duplicate(nameFor?: (sessionItems) => string): Promise<ChaosTab>;
  close(): Promise<void>;
}

interface ChaosBrowser {
  /** Opens a tab in a new profile. Each page of the profile has `globals` on its `window`. */
  openProfile(url: string, globals: object): Promise<{ tab: ChaosTab; close(): Promise<void> }>;
  close(): Promise<void>;
}

export async function startBrowser(engine: string): Promise<ChaosBrowser> {
  return engine === "chromium" ? startChromium() : browserPerProfile(engine);
}

async function startChromium(): Promise<ChaosBrowser> {
  // Chromium keeps one spare renderer, and would start another whenever a different lane is active.
  const browser = await launchBrowser([], ["SpareRendererForSitePerProcess"]);
  return {
    async openProfile(url, globals) {
      const context = await browser.newContext({ viewport: { width: 400, height: 300 } });
      await context.addInitScript(`Object.assign(window, ${JSON.stringify(globals)})`);
      return { tab: await openTab(context, url, "asker"), close: () => context.close() };
    },
    close: () => browser.close(),
  };
}

/** These drivers have one profile for each browser. */
function browserPerProfile(engine: string): ChaosBrowser {
  const running = new Set();
  return {
    async openProfile(url, globals) {
      const browser = await launchEngine(engine);
      running.add(browser);
      // `page/moves.ts` knows the start of the tab's history by this address.
      const tab = await openDrivenTab(browser, `${url}?first`, { ...globals, tabName: "asker" });
      return { tab, close: async () => running.delete(browser) && browser.close() };
    },
    close: async () => void (await Promise.all([...running].map((browser) => browser.close()))),
  };
}

/** WebDriver runs no script before a page's own, so the app takes `globals` from `sessionStorage`. */
async function openDrivenTab(browser, url, globals, sessionItems = {}): Promise<ChaosTab> {
  const tab = await inTime(browser.open(new URL("/blank", url).href));
  const run = (fn, ...args) => inTime(tab.run(fn, ...args));
  const items = { ...sessionItems, globals: JSON.stringify(globals) };
  await run((given) => void Object.assign(sessionStorage, given), items);
  await inTime(tab.leave((to) => location.replace(to), url));
  return {
    run,
    async duplicate(nameFor = () => "copy") {
      const [href, copied] = await until(() => run(() => [location.href, { ...sessionStorage }]));
      return openDrivenTab(browser, href, { ...globals, tabName: nameFor(copied) }, copied);
    },
    close: () => inTime(tab.close()),
  };
}

const ANSWER_MS = 45_000;

/** A driver that hangs breaks off one conversation, and not the run. */
function inTime(answer: Promise<unknown>) {
  const tooLate = setTimeout(ANSWER_MS, undefined, { ref: false }).then(() => {
    throw new Error("The browser's driver didn't answer.");
  });
  return Promise.race([answer, tooLate]);
}
