import type { Compilable, Kysely, QueryResult } from "kysely";
import type { Tables } from "./tables.js";

/**
 * Compiles a query once, since building it costs more than SQLite takes to run it.
 * `build` gets stand-ins for the arguments, so it may only pass them on as values.
 */
export function precompile<Args extends object, Row>(
  db: Kysely<Tables>,
  build: (args: Args) => Compilable<Row>,
): (args: Args) => Promise<QueryResult<Row>> {
  const names = new Map<unknown, keyof Args>();
  const standIns = new Proxy({} as Args, {
    get(_, name: string): string {
      names.set(`\0${name}`, name as keyof Args);
      return `\0${name}`;
    },
  });
  const compiled = build(standIns).compile();
  const slots = compiled.parameters.map((value) => names.get(value));
  return (args) => {
    const parameters = slots.map((name, index) => (name ? args[name] : compiled.parameters[index]));
    return db.executeQuery({ ...compiled, parameters });
  };
}
