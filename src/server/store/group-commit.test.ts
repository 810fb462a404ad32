import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sql } from "kysely";
import { expect, onTestFinished, test } from "vitest";
import { openSqlite } from "./sqlite.js";

/** Two connections to one file: the second sees only what has been committed. */
async function openTwice() {
  const folder = mkdtempSync(join(tmpdir(), "pagehand-"));
  const [database, other] = [1, 2].map(() => openSqlite(join(folder, "test.db")));
  onTestFinished(async () => {
    await database.close();
    await other.close();
    rmSync(folder, { recursive: true });
  });
  await database.prepare(() => {});
  await sql`create table words (word text primary key)`.execute(database.db);
  async function committed() {
    const { rows } = await sql`select word from words order by word`.execute(other.db);
    return rows.map(({ word }) => word);
  }
  return { database, committed };
}

const insert = (word) => (db) => sql`insert into words values (${word})`.execute(db);

test("writes of one moment share a commit, and none resolves before it", async () => {
  const { database, committed } = await openTwice();
  const [afterFirst, duringLast] = await Promise.all([
    database.write(insert("a")).then(committed),
    database.write((db) => insert("b")(db).then(committed)),
  ]);
  expect(duringLast).toEqual([]);
  expect(afterFirst).toEqual(["a", "b"]);
});

test("a write that fails leaves nothing behind, and the rest of its group is stored", async () => {
  const { database, committed } = await openTwice();
  const settled = await Promise.allSettled([
    database.write(insert("a")),
    database.writeAll(async (db) => {
      await insert("b")(db);
      await insert("a")(db);
    }),
    database.write(insert("c")),
  ]);
  expect(settled.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
  expect(await committed()).toEqual(["a", "c"]);
});

test("a write that can't be committed fails alone too", async () => {
  const { database, committed } = await openTwice();
  await sql`create table uses (word text references words deferrable initially deferred)`.execute(
    database.db,
  );
  const settled = await Promise.allSettled([
    database.write(insert("a")),
    database.write((db) => sql`insert into uses values ('missing')`.execute(db)),
  ]);
  expect(settled.map(({ status }) => status)).toEqual(["fulfilled", "rejected"]);
  await database.write(insert("b"));
  expect(await committed()).toEqual(["a", "b"]);
});

test("a group waits for the disk if any of its writes must", async () => {
  const { database } = await openTwice();
  const [normal, full] = [1, 2];
  const level = async (db) =>
    (await sql`select * from pragma_synchronous`.execute(db)).rows[0].synchronous;
  expect(await database.write(level, "unsynced")).toBe(normal);
  expect(await Promise.all([database.write(level, "unsynced"), database.write(level)])).toEqual([
    full,
    full,
  ]);
});

test("closing stores the writes that are still waiting", async () => {
  const { database, committed } = await openTwice();
  await Promise.all([database.write(insert("a")), database.close()]);
  expect(await committed()).toEqual(["a"]);
});
