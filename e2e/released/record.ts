// Makes the recordings in this folder. It runs inside a copy of the released commit: see README.md.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import Libsql from "libsql";
import { launchBrowser } from "../support/browser.js";
import { startPostgres } from "../support/postgres.js";
import { startApp } from "./app.js";

const send = (page, text) => page.evaluate((it) => void client.sendMessage(it), text);
const finish = (page, text) => page.evaluate((it) => client.sendMessage(it).catch(String), text);
const started = (page, key) => page.waitForFunction((it) => ran.includes(it), key);
const asked = (page) => page.waitForFunction(() => client.getSnapshot().approvals[0]);
const goOffline = (page) => page.route("**/agent/**", (route) => route.abort());

async function beInMidStep(page) {
  await send(page, "Do four things");
  await started(page, "started");
  await send(page, "And then this");
}

/** Each is the tab of another user, who is signed in under its name, except for `visitor`. */
const TABS = {
  async visitor(page) {
    await finish(page, "Save it");
    await finish(page, "Fail");
    await send(page, "Hold on");
    await started(page, "held");
    await page.evaluate(() => client.stop());
    await page.getByRole("button").click();
    await page.getByRole("textbox").fill("Half a thought");
  },
  midStep: beInMidStep,
  crashed: beInMidStep,
  async scripts(page) {
    await send(page, "Run two scripts");
    await started(page, "started");
  },
  async serverApproval(page) {
    await send(page, "Refund me");
    await asked(page);
  },
  async pageApproval(page) {
    await send(page, "Pay the bill");
    await asked(page);
  },
  async approvedOffline(page) {
    await TABS.serverApproval(page);
    await goOffline(page);
    await page.evaluate(() =>
      client.approveFunction(client.getSnapshot().approvals[0].invocationId),
    );
  },
  async stoppedOffline(page) {
    await send(page, "Do four things");
    await started(page, "started");
    await goOffline(page);
    await page.evaluate(() => void client.stop());
  },
  async sentOffline(page) {
    await goOffline(page);
    await send(page, "Save it");
  },
  async running(page) {
    await send(page, "Think");
    await page.waitForFunction(() => client.getSnapshot().messages[1]?.content);
  },
};

/** Runs in the page. */
async function readStorage() {
  const answer = (request) =>
    new Promise((resolve) => {
      request.onsuccess = () => resolve(request.result);
    });
  const databases = [];
  for (const { name, version } of await indexedDB.databases()) {
    const database = await answer(indexedDB.open(name));
    const stores = {};
    for (const storeName of database.objectStoreNames) {
      const store = database.transaction(storeName).objectStore(storeName);
      const [keys, values] = await Promise.all([store.getAllKeys(), store.getAll()].map(answer));
      stores[storeName] = Object.fromEntries(keys.map((key, index) => [key, values[index]]));
    }
    databases.push({ name, version, stores });
  }
  return { sessionStorage: { ...sessionStorage }, localStorage: { ...localStorage }, databases };
}

async function record(store, database, dump) {
  const app = await startApp(database, { hangs: true });
  const tabs = {};
  for (const [name, play] of Object.entries(TABS)) {
    const context = await browser.newContext();
    // tsx wraps named functions in `__name`, those that are sent to the page included.
    await context.addInitScript("window.__name = (fn) => fn");
    if (name !== "visitor") await context.addCookies([{ name: "user", value: name, url: app.url }]);
    const page = await context.newPage();
    await page.goto(app.url);
    await play(page);
    await setTimeout(name === "running" ? 3_000 : 300);
    // A crash gives no `pagehide`, so that tab's storage is read while its page is still there.
    if (name !== "crashed") await page.goto(`${app.url}/blank`);
    tabs[name] = await page.evaluate(readStorage);
    await context.close();
  }
  // While the server is up, so that the turn "Think" still has its lease, as after a kill.
  const write = (name, text) => writeFileSync(new URL(name, import.meta.url), text);
  write(`${store}.sql`, dump());
  const recording = { recordedAt: Date.now(), origin: app.url, tabs };
  write(`${store}.json`, `${JSON.stringify(recording, null, 2)}\n`);
  await app.close();
}

function dumpSqlite(file) {
  const connection = new Libsql(file);
  const literal = (value) =>
    typeof value === "string" ? `'${value.replaceAll("'", "''")}'` : String(value);
  const objects = connection.prepare("select * from sqlite_master where sql is not null").all();
  const lines = objects.map(({ sql }) => `${sql};`);
  for (const { name } of objects.filter(({ type }) => type === "table")) {
    for (const row of connection.prepare(`select * from ${name}`).raw().all())
      lines.push(`insert into ${name} values (${row.map(literal).join(", ")});`);
  }
  return `${lines.join("\n")}\n`;
}

/** Without comments, the settings of the session, and the commands that only psql knows. */
function dumpPostgres(bin, url) {
  const dump = execFileSync(join(bin, "pg_dump"), ["--inserts", "--no-owner", url]).toString();
  const lines = dump.split("\n").filter((line) => !/^(--|\\|SET |SELECT |$)/.test(line));
  return `${lines.join("\n")}\n`;
}

const browser = await launchBrowser();
const folder = mkdtempSync(join(tmpdir(), "pagehand-"));
const postgres = await startPostgres();
try {
  const file = join(folder, "pagehand.db");
  await record("sqlite", file, () => dumpSqlite(file));
  const url = await postgres.createDatabase();
  await record("postgres", url, () => dumpPostgres(postgres.bin, url));
} finally {
  await Promise.all([browser.close(), postgres.close()]);
  rmSync(folder, { recursive: true });
}
