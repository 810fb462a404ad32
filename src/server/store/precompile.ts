import type { Compilable, CompiledQuery, Kysely, QueryResult } from "kysely";
import type { Tables } from "./tables.js";

/** `on` is a transaction or a held connection to run in. */
export type Precompiled<Args, Row> = (args: Args, on?: Kysely<Tables>) => Promise<QueryResult<Row>>;

/**
 * Compiles a query once, since building it costs more than SQLite takes to run it.
 * `build` gets stand-ins for the arguments, so it may only pass them on as values.
 */
export function precompile<Args extends object, Row>(
  db: Kysely<Tables>,
  build: (args: Args) => Compilable<Row>,
): Precompiled<Args, Row> {
  const run = precompileList(db, ([args]: Args[]) => build(args as Args));
  return (args, on) => run([args], on);
}

/** The same for a query over a short list, which is compiled once for each length. */
export function precompileList<Item extends object, Row>(
  db: Kysely<Tables>,
  build: (items: Item[]) => Compilable<Row>,
): Precompiled<Item[], Row> {
  const byLength: CompiledQuery<Row>[] = [];
  /** Which field of which item each stand-in is for. */
  const fields = new Map<unknown, { index: number; name: keyof Item }>();

  /** An item whose every field is a text that no query has of its own. */
  function standInItem(index: number): Item {
    return new Proxy({} as Item, {
      get(_, name: string): string {
        const standIn = `\0${index} ${name}`;
        fields.set(standIn, { index, name: name as keyof Item });
        return standIn;
      },
    });
  }

  return (items, on = db) => {
    const compiled =
      byLength[items.length] ?? build(items.map((_, index) => standInItem(index))).compile();
    byLength[items.length] = compiled;
    const parameters = compiled.parameters.map((value) => {
      const field = fields.get(value);
      return field ? items[field.index]?.[field.name] : value;
    });
    return on.executeQuery({ ...compiled, parameters });
  };
}
