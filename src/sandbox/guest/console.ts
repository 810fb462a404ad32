import type { Host } from "../bridge.js";
import { LOG_BYTES } from "../limits.js";
import { inspect } from "./inspect.js";

type Print = (...values: unknown[]) => void;

/** One more than fits, so that the worker can tell that a line was cut. */
const LINE_CHARACTERS = LOG_BYTES + 1;
const PLAIN = ["log", "info", "debug", "trace", "dir", "table", "group", "groupCollapsed"];
const SILENT = ["groupEnd", "time", "timeLog", "timeEnd", "count", "countReset", "clear"];

export function createConsole(host: Host): Record<string, Print> & { warn: Print } {
  let hasRoom = true;

  function printer(prefix: string): Print {
    return (...values) => {
      if (hasRoom) hasRoom = host.log((prefix + format(values)).slice(0, LINE_CHARACTERS));
    };
  }

  return {
    ...Object.fromEntries(PLAIN.map((name) => [name, printer("")])),
    ...Object.fromEntries(SILENT.map((name) => [name, () => {}])),
    warn: printer("[warn] "),
    error: printer("[error] "),
    assert(holds, ...values): void {
      if (!holds) printer("[error] ")("Assertion failed", ...values);
    },
  };
}

function format(values: unknown[]): string {
  if (values.length === 0) return "";
  const [first, ...rest] = values;
  const show = (value: unknown): string => inspect(value, LINE_CHARACTERS);
  const start = show(first).replace(/%[sdifoOj]/g, (placeholder) =>
    typeof first === "string" && rest.length > 0 ? show(rest.shift()) : placeholder,
  );
  return [start, ...rest.map(show)].join(" ");
}
