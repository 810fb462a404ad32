import { VALUE_CHARACTERS } from "../limits.js";

/** Refuses what JSON would silently turn into something else, as a handler would act on it. */
export function serializeArguments(name: string, args: unknown): string {
  const json = JSON.stringify(args === undefined ? {} : args, (key, value) => {
    const fault = faultOf(value);
    if (!fault) return plain(value);
    throw new TypeError(
      `${name} was not called: ${key ? `"${key}"` : "its argument"} is ${fault}.`,
    );
  });
  // Cut to one character over the limit: the worker still refuses it, and the rest needn't cross.
  return json.slice(0, VALUE_CHARACTERS + 1);
}

/** The script's work is done by now, so what JSON can't hold is shown rather than refused. */
export function serializeResult(result: unknown): string | undefined {
  try {
    return JSON.stringify(result, (_, value) => {
      const fault = faultOf(value);
      return fault ? `[${fault}]` : plain(value);
    });
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    throw new TypeError(`The script ran, but its return value isn't JSON: ${error.message}.`);
  }
}

function faultOf(value: unknown): string | undefined {
  if (typeof value === "number") return Number.isFinite(value) ? undefined : String(value);
  if (typeof value === "function" || typeof value === "symbol") return `a ${typeof value}`;
  return value instanceof Promise ? "a promise that wasn't awaited" : undefined;
}

function plain(value: unknown): unknown {
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "object") return value;
  if (value instanceof Map) {
    const keyed = [...value.keys()].every((key) => typeof key !== "object");
    return keyed ? Object.fromEntries(value) : [...value];
  }
  if (value instanceof Set || ArrayBuffer.isView(value)) return Array.from(value as Set<unknown>);
  if (value instanceof Error) return { ...value, name: value.name, message: value.message };
  return value;
}
