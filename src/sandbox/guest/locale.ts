import { INTL_FUNCTIONS, INTL_METHODS, LOCAL_METHODS } from "../bridge.js";
import type { Native } from "./connect.js";

/** Unambiguous and common, so not worth a trip to the worker. Days past 28 may not exist. */
const UTC_TIMESTAMP = /^\d{4}-\d\d-([01]\d|2[0-8])T\d\d:\d\d:\d\d(\.\d{3})?Z$/;

export function localizePrototypes(native: Native): void {
  for (const type of [BigInt, Date, Number, String]) {
    const kind = type.name as keyof typeof LOCAL_METHODS;
    for (const name of LOCAL_METHODS[kind]) {
      Reflect.set(type.prototype, name, function (this: object, ...args: unknown[]): unknown {
        const self = this instanceof Date ? this : this.valueOf();
        const result = native<number>("localMethod", kind, name, self, ...args);
        return self instanceof Date && name.startsWith("set") ? self.setTime(result) : result;
      });
    }
  }
  Reflect.set(Array.prototype, "toLocaleString", function (this: Date[], ...args: []): string {
    return this.map((item) => item?.toLocaleString(...args) ?? "").join(",");
  });
}

/** `Date`, with the worker reading text and local times as the page would. */
export function createDate(native: Native): DateConstructor {
  const { parse } = Date;
  const parseText = (text: string): number =>
    UTC_TIMESTAMP.test(text) ? parse(text) : native("localTime", text);

  function resolve(args: unknown[]): unknown[] {
    if (args.length > 1) return [native("localTime", ...args.map(Number))];
    return typeof args[0] === "string" ? [parseText(args[0])] : args;
  }

  Date.parse = (text) => parseText(String(text));
  const LocalDate = new Proxy(Date, {
    construct: (target, args, newTarget) => Reflect.construct(target, resolve(args), newTarget),
  });
  Date.prototype.constructor = LocalDate;
  return LocalDate;
}

export function createIntl(native: Native): object {
  const classes = Object.entries(INTL_METHODS).map(([kind, methods]) => [
    kind,
    createIntlClass(native, kind, [...methods, "resolvedOptions"]),
  ]);
  const functions = INTL_FUNCTIONS.map((name) => [
    name,
    (arg: unknown) => native("intlFunction", name, arg),
  ]);
  return Object.fromEntries([...classes, ...functions]);
}

function createIntlClass(native: Native, kind: string, methods: string[]): unknown {
  // Not a class, as `Intl.DateTimeFormat()` is commonly called without `new`.
  function Formatter(locales?: unknown, options?: object): object {
    const settings = [locales, { ...options }];
    // A bad locale or option throws here, as it would in a browser.
    native("intl", kind, settings, "resolvedOptions");
    const formatter = Object.create(Formatter.prototype);
    for (const method of methods) {
      // `values.map(formatter.format)` also passes the whole array, which mustn't cross each time.
      formatter[method] = (...args: unknown[]): unknown =>
        native("intl", kind, settings, method, ...args.slice(0, 2).map(listOf));
    }
    return formatter;
  }
  Formatter.supportedLocalesOf = (...args: unknown[]) => native("supportedLocales", kind, ...args);
  return Formatter;
}

function listOf(value: unknown): unknown {
  return typeof value === "object" && value && Symbol.iterator in value
    ? [...(value as Iterable<unknown>)]
    : value;
}
