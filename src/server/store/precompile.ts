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
  const slots = new Map<unknown, { index: number; name: keyof Item }>();
  const standIn = (_: unknown, index: number): Item =>
    new Proxy({} as Item, {
      get(_, name: string): string {
        slots.set(`\0${index} ${name}`, { index, name: name as keyof Item });
        return `\0${index} ${name}`;
      },
    });

  return (items, on = db) => {
    const compiled = byLength[items.length] ?? build(items.map(standIn)).compile();
    byLength[items.length] = compiled;
    const parameters = compiled.parameters.map((value) => {
      const slot = slots.get(value);
      return slot ? items[slot.index]?.[slot.name] : value;
    });
    return on.executeQuery({ ...compiled, parameters });
  };
}
