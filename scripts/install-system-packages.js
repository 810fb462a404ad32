// Makes sure that the programs which the tests start are there: browsers, PostgreSQL, PgBouncer and nginx.
import { spawnSync } from "node:child_process";
import {
  findChromium,
  findFirefox,
  findNginx,
  findPgBouncer,
  findPostgres,
  findProgram,
  findWebKitDriver,
  findXvfb,
} from "./find-programs.js";

const NEEDED = [
  {
    debian: "chromium",
    find: findChromium,
    advice: "Chromium: run `npx playwright-core install chromium`, or set CHROMIUM_PATH.",
  },
  {
    debian: "firefox-esr",
    engine: "firefox",
    find: findFirefox,
    advice: "Firefox: install it, or set FIREFOX_PATH.",
  },
  {
    debian: "webkit2gtk-driver",
    engine: "webkit",
    find: findWebKitDriver,
    advice:
      "WebKitGTK's driver: run `apt-get install webkit2gtk-driver`. It exists only for Linux; elsewhere, set ENGINES=chromium,firefox.",
  },
  {
    debian: "xvfb",
    engine: "webkit",
    find: findXvfb,
    advice: "Xvfb, which is WebKit's screen: run `apt-get install xvfb`.",
  },
  {
    debian: "postgresql",
    find: findPostgres,
    advice:
      "PostgreSQL's server: run `apt-get install postgresql` or `brew install postgresql`, or set POSTGRES_BIN to the folder that holds initdb.",
  },
  {
    debian: "pgbouncer",
    find: findPgBouncer,
    advice: "PgBouncer: run `apt-get install pgbouncer` or `brew install pgbouncer`.",
  },
  {
    debian: "nginx",
    find: findNginx,
    advice: "nginx: run `apt-get install nginx` or `brew install nginx`, or set NGINX_PATH.",
  },
];

const isWanted = (engine) => !engine || (process.env.ENGINES?.split(",").includes(engine) ?? true);
const missing = () => NEEDED.filter(({ engine, find }) => isWanted(engine) && !find());

/** What runs a command as root without asking for a password, or undefined if nothing can. */
function asRoot() {
  if (process.getuid?.() === 0) return [];
  return spawnSync("sudo", ["-n", "true"]).status === 0 ? ["sudo", "-n"] : undefined;
}

const packages = missing().map(({ debian }) => debian);
const prefix = packages.length > 0 && findProgram("apt-get") && asRoot();
if (prefix) {
  console.log(`Installing ${packages.join(", ")} with apt-get.`);
  const [command, ...args] = [...prefix, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"];
  const aptGet = (...more) => spawnSync(command, [...args, ...more], { stdio: "inherit" });
  aptGet("update");
  // One at a time, so that a package which this distribution lacks doesn't hold back the others.
  for (const name of packages) aptGet("install", "--yes", "--no-install-recommends", name);
}

const absent = missing();
if (absent.length > 0) {
  console.error("The tests need programs that aren't installed.");
  for (const { advice } of absent) console.error(`- ${advice}`);
  process.exitCode = 1;
}
