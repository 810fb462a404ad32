import { existsSync, readdirSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { chromium } from "playwright-core";

/** The path of a program on the PATH, or else in one of `folders`. */
export function findProgram(name, folders = []) {
  return [...(process.env.PATH ?? "").split(delimiter), ...folders]
    .map((folder) => join(folder, name))
    .find(existsSync);
}

/** `CHROMIUM_PATH`, a Chromium or Chrome on the PATH, or else the build that Playwright installed. */
export function findChromium() {
  return [
    process.env.CHROMIUM_PATH,
    ...["chromium", "chromium-browser", "google-chrome"].map((name) => findProgram(name)),
    chromium.executablePath(),
  ].find((path) => path && existsSync(path));
}

/** The folder of PostgreSQL's server programs. Debian keeps them off the PATH. */
export function findPostgres() {
  const debian = "/usr/lib/postgresql";
  const versions = existsSync(debian) ? readdirSync(debian).sort((a, b) => b - a) : [];
  const onPath = findProgram("initdb");
  return [
    process.env.POSTGRES_BIN,
    onPath && dirname(realpathSync(onPath)),
    ...versions.map((version) => join(debian, version, "bin")),
  ].find(
    (folder) => folder && ["initdb", "postgres"].every((name) => existsSync(join(folder, name))),
  );
}

export function findPgBouncer() {
  return findProgram("pgbouncer", ["/usr/sbin"]);
}

export function findNginx() {
  return [process.env.NGINX_PATH, findProgram("nginx", ["/usr/sbin"])].find(
    (path) => path && existsSync(path),
  );
}

export function findFirefox() {
  return [
    process.env.FIREFOX_PATH,
    ...["firefox-esr", "firefox"].map((name) => findProgram(name)),
    "/Applications/Firefox.app/Contents/MacOS/firefox",
  ].find((path) => path && existsSync(path));
}

/** WebKitGTK's driver, which finds its own browser. */
export function findWebKitDriver() {
  return findProgram("WebKitWebDriver");
}

export function findXvfb() {
  return findProgram("Xvfb");
}
