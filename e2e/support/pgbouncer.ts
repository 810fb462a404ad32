import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { findPgBouncer } from "../../scripts/find-programs.js";
import { freePort, queryPostgres, unprivileged } from "./postgres.js";

/** Starts a PgBouncer in transaction mode, which shares `poolSize` connections to each database. */
export async function startPgBouncer(postgres, { poolSize = 5 } = {}) {
  const program = findPgBouncer();
  if (!program)
    throw new Error("PgBouncer is missing. Run node scripts/install-system-packages.js.");
  const port = await freePort();
  const folder = mkdtempSync(join(tmpdir(), "pagehand-pgbouncer-"));
  chmodSync(folder, 0o755);
  const config = `[databases]
* = host=127.0.0.1 port=${postgres.port} user=pagehand
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = ${poolSize}
max_client_conn = 500
log_connections = 0
log_disconnections = 0
`;
  writeFileSync(join(folder, "pgbouncer.ini"), config);
  const child = spawn(program, ["pgbouncer.ini"], { ...unprivileged(), cwd: folder });
  const exited = once(child, "exit");
  const abandon = () => child.kill("SIGKILL");
  process.on("exit", abandon);
  let log = "";
  child.stderr.on("data", (text) => {
    log += text;
  });

  /** A database's URL through the pooler. */
  const pooled = (url) => url.replace(`:${postgres.port}/`, `:${port}/`);
  const probe = `postgres://pagehand@127.0.0.1:${port}/postgres`;
  while (!(await queryPostgres(probe, "select 1").catch(() => false))) {
    if (child.exitCode !== null) throw new Error(`PgBouncer didn't start:\n${log}`);
    await setTimeout(50);
  }
  return {
    pooled,
    async close() {
      process.off("exit", abandon);
      abandon();
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
