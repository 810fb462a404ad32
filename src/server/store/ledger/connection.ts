import { type Kysely, type RawBuilder, sql } from "kysely";
import type { DatabaseKind } from "../database.js";
import type { Tables } from "../tables.js";

type Value = string | number;

/**
 * The database or a transaction, as the ledger's queries use it. A list goes into a query as one
 * parameter, so that the query's text is the same for any length and SQLite prepares it once.
 */
export class Connection {
  readonly kind: DatabaseKind;
  readonly db: Kysely<Tables>;

  constructor(db: Kysely<Tables>, kind: DatabaseKind) {
    this.db = db;
    this.kind = kind;
  }

  async run<Row>(query: RawBuilder<Row>): Promise<Row[]> {
    return (await query.execute(this.db)).rows;
  }

  isAmong(column: string, values: Value[]): RawBuilder<boolean> {
    return this.kind === "postgres"
      ? sql`${sql.ref(column)} = any(${values})`
      : sql`${sql.ref(column)} in (select value from json_each(${JSON.stringify(values)}))`;
  }

  /** The rows as a table called `given`. There must be at least one, and all of one shape. */
  table(rows: Record<string, Value>[]): RawBuilder<unknown> {
    const columns = Object.entries(rows[0] ?? {});
    if (this.kind === "sqlite") {
      const fields = columns.map(
        ([name], index) => sql`value ->> ${sql.lit(index)} as ${sql.id(name)}`,
      );
      const json = JSON.stringify(rows.map((row) => columns.map(([name]) => row[name])));
      return sql`(select ${sql.join(fields)} from json_each(${json})) as given`;
    }
    const arrays = columns.map(([name, value]) => {
      const type = typeof value === "number" ? sql`bigint[]` : sql`text[]`;
      return sql`${rows.map((row) => row[name])}::${type}`;
    });
    const names = columns.map(([name]) => sql.id(name));
    return sql`unnest(${sql.join(arrays)}) as given (${sql.join(names)})`;
  }

  /** `onConflict` is the clause of that name. */
  async insert(table: string, rows: Record<string, Value>[], onConflict = sql``): Promise<void> {
    if (!rows[0]) return;
    const names = Object.keys(rows[0]).map((name) => sql.id(name));
    // Without a `where`, SQLite would take `on conflict` for the `on` of a join.
    await this.run(sql`
      insert into ${sql.table(table)} (${sql.join(names)})
      select * from ${this.table(rows)} where true ${onConflict}`);
  }
}

/** The rows of all the queries, each of which may have its own order and limit. */
export function unionOf<Row>(queries: RawBuilder<Row>[]): RawBuilder<Row> {
  const parts = queries.map((query) => sql`select * from (${query}) as part`);
  return sql`${sql.join(parts, sql` union all `)}`;
}
