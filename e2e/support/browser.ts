import { chromium } from "playwright-core";
import { findChromium } from "../../scripts/find-programs.js";

/**
 * The first two spare each window the processes of its address bar, which cost as much as a test
 * does. This list replaces Playwright's own, so it repeats those that keep Chromium quiet and steady.
 */
const UNWANTED_FEATURES = [
  "WebUIOmniboxPopup",
  "WebUIOmniboxAimPopup",
  "AimEnabled",
  "AvoidUnnecessaryBeforeUnloadCheckSync",
  "DestroyProfileOnBrowserClose",
  "HttpsFirstBalancedModeAutoEnable",
  "HttpsUpgrades",
  "LensOverlay",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PaintHolding",
  "PreconnectToSearch",
];

/** Starts Chromium with the back/forward cache on, as users have it. */
export function launchBrowser(args: string[] = [], featuresOff: string[] = []) {
  const unwanted = [...UNWANTED_FEATURES, ...featuresOff];
  return chromium.launch({
    executablePath: findChromium(),
    ignoreDefaultArgs: ["--disable-back-forward-cache"],
    args: ["--disable-quic", "--disable-gpu", `--disable-features=${unwanted}`, ...args],
  });
}
