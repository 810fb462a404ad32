import { launchChromium } from "./chromium.js";
import { launchFirefox } from "./firefox.js";
import { Tab } from "./tab.js";
import { launchWebKit } from "./webkit.js";

const LAUNCHERS = { chromium: launchChromium, firefox: launchFirefox, webkit: launchWebKit };

/** All three, or those that the variable names, as in `ENGINES=firefox,webkit`. */
export const ENGINES = process.env.ENGINES?.split(",") ?? Object.keys(LAUNCHERS);

/**
 * Starts a browser, with its back/forward cache on. Its tabs share one profile, so a test gets
 * empty storage by serving its pages from a port of its own.
 */
export async function launchEngine(name: string) {
  if (!Object.hasOwn(LAUNCHERS, name))
    throw new Error(`"${name}" is no engine. They are ${Object.keys(LAUNCHERS).join(", ")}.`);
  const driver = await LAUNCHERS[name]();
  const openTabs = new Set();
  const browser = {
    close: driver.close,
    async openTab() {
      const tab = await driver.openTab();
      openTabs.add(tab);
      return { ...tab, close: async () => openTabs.delete(tab) && tab.close() };
    },
  };
  return {
    name,
    open: (url: string) => Tab.open(browser, url),
    async closeTabs() {
      for (const tab of openTabs) await tab.close();
      openTabs.clear();
    },
    close: driver.close,
  };
}
