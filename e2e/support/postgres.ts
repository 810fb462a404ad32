import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import pg from "pg";
import { findPostgres } from "../../scripts/find-programs.js";
import { listen } from "./listen.js";

/** A loopback port that was free a moment ago. */
export async function freePort() {
  const { port, close } = await listen(() => {});
  await close();
  return port;
}

/** Runs SQL on a connection of its own, and returns the rows. */
export async function queryPostgres(url, text, values = undefined) {
  const client = new pg.Client(url).on("error", () => {});
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** PostgreSQL and PgBouncer refuse to run as root. */
export function unprivileged() {
  if (process.getuid?.() !== 0) return undefined;
  const idOf = (flag) => Number(execFileSync("id", [flag, "nobody"]));
  return { uid: idOf("-u"), gid: idOf("-g") };
}

/** Starts a PostgreSQL server of its own in a temporary folder. It syncs to disk only if `durable`. */
export async function startPostgres({ durable = false } = {}) {
  const bin = findPostgres();
  if (!bin) throw new Error("PostgreSQL is missing. Run node scripts/install-system-packages.js.");
  const folder = mkdtempSync(join(tmpdir(), "pagehand-postgres-"));
  const user = unprivileged();
  if (user) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder };
  await promisify(execFile)(
    join(bin, "initdb"),
    ["-D", "data", "-U", "pagehand", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"],
    options,
  );

  const port = await freePort();
  const urlOf = (name) => `postgres://pagehand@127.0.0.1:${port}/${name}`;
  let server = null;
  let databases = 0;
  const abandon = () => server?.kill("SIGQUIT");
  process.on("exit", abandon);

  async function start() {
    const flags = ["-D", "data", "-h", "127.0.0.1", "-p", `${port}`, "-k", "", durable ? [] : "-F"];
    server = spawn(join(bin, "postgres"), flags.flat(), options);
    let log = "";
    server.stderr.on("data", (text) => {
      log += text;
    });
    while (!(await queryPostgres(urlOf("postgres"), "select 1").catch(() => false))) {
      if (server.exitCode !== null) throw new Error(`PostgreSQL didn't start:\n${log}`);
      await setTimeout(50);
    }
  }

  /** Ends it without a shutdown, so that the next start recovers from the log. */
  async function crash() {
    if (server.kill("SIGQUIT")) await once(server, "exit");
  }

  await start();
  return {
    bin,
    port,
    start,
    crash,
    /** The URL of a new, empty database. */
    async createDatabase() {
      const name = `test_${++databases}`;
      await queryPostgres(urlOf("postgres"), `create database ${name}`);
      return urlOf(name);
    },
    async close() {
      process.off("exit", abandon);
      await crash();
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
