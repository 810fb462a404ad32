import { join } from "node:path";
import Libsql from "libsql";
import { afterAll, beforeAll, describe } from "vitest";
import { queryPostgres, startPostgres } from "../support/postgres.js";
import { temporaryFolder } from "./agents.js";

export function sqliteFile() {
  const database = join(temporaryFolder(), "pagehand.db");
  async function query(text) {
    const connection = new Libsql(database);
    try {
      connection.exec("pragma busy_timeout = 5000");
      return /^select/.test(text) ? connection.prepare(text).all() : connection.exec(text);
    } finally {
      connection.close();
    }
  }
  return { database, query };
}

/** Declares the same tests for both stores. `create` gives an empty database and a way to query it. */
export function describeStores(declare) {
  describe("on SQLite", () => declare(async () => sqliteFile()));

  describe("on PostgreSQL", () => {
    let postgres = null;
    beforeAll(async () => {
      postgres = await startPostgres();
    });
    afterAll(() => postgres.close());
    declare(async () => {
      const database = await postgres.createDatabase();
      return { database, query: (text) => queryPostgres(database, text) };
    });
  });
}

export async function countRows(query) {
  const counts = {};
  for (const table of ["conversations", "turns", "catalogs", "catalog_keys"])
    counts[table] = Number((await query(`select count(*) as n from pagehand_${table}`))[0].n);
  return counts;
}
