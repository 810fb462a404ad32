import { chromium } from "playwright-core";
import { findChromium } from "../../scripts/find-programs.js";

/** Starts Chromium with the back/forward cache on, as users have it. */
export function launchBrowser(args: string[] = []) {
  return chromium.launch({
    executablePath: findChromium(),
    ignoreDefaultArgs: ["--disable-back-forward-cache"],
    args: ["--disable-quic", ...args],
  });
}
