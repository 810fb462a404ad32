import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** `CHROMIUM_PATH`, a Chromium or Chrome on the PATH, or else the build that Playwright installed. */
export function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return [
    process.env.CHROMIUM_PATH ?? "",
    ...["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
      folders.map((folder) => join(folder, name)),
    ),
    chromium.executablePath(),
  ].find(existsSync);
}

/** Starts Chromium with the back/forward cache on, as users have it. */
export function launchBrowser(args: string[] = []) {
  return chromium.launch({
    executablePath: findChromium(),
    ignoreDefaultArgs: ["--disable-back-forward-cache"],
    args: ["--disable-quic", ...args],
  });
}
