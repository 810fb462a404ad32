// The contract between the code inside QuickJS (guest/) and the worker around it (worker/).
// Only JSON text crosses, so neither side ever holds an object of the other.

export const SCRIPT_FILE = "script.js";

/** `readAttachment` crosses as a call of this name, which no function can have. */
export const READ_ATTACHMENT = "readAttachment()";

/** What ended a script, as far as the guest could read it. */
export interface Failure {
  name: string;
  message: string;
  line?: number;
  /** Set when the error is a call's own. */
  call?: { name: string; status: string; code: string };
  /** Nothing awaited the promise that it rejected. */
  unawaited?: boolean;
}

/** All that the guest can ask of the worker. A script can tamper with the guest: trust no argument. */
export interface Host {
  call(id: number, name: string, json: string): void;
  /** Answers whether there is room for more. */
  log(line: string): boolean;
  setTimer(id: number, ms: number): void;
  clearTimer(id: number): void;
  native(name: NativeName, args: Packed[]): Packed;
  /** The script's body has returned. Its calls and timers may still be pending. */
  returned(): void;
  /** `json` is the return value, or the start of it if `length` is greater than its own. */
  succeed(json: string | null, length: number): void;
  fail(failure: Failure): void;
}

export type HostReply = { value?: unknown } | { error: { name: string; message: string } };

/** All that the worker can ask of the guest. */
export interface Guest {
  start(script: () => Promise<unknown>): void;
  settle(id: number, outcome: string): void;
  fire(timer: number): void;
  /** Nothing is pending any more: report how the script ended, if it did. */
  finish(): void;
  fail(thrown: unknown): void;
}

export const INTL_METHODS = {
  Collator: ["compare"],
  DateTimeFormat: ["format", "formatToParts", "formatRange", "formatRangeToParts"],
  DisplayNames: ["of"],
  DurationFormat: ["format", "formatToParts"],
  ListFormat: ["format", "formatToParts"],
  NumberFormat: ["format", "formatToParts", "formatRange", "formatRangeToParts"],
  PluralRules: ["select", "selectRange"],
  RelativeTimeFormat: ["format", "formatToParts"],
  Segmenter: ["segment"],
} as const;

export const INTL_FUNCTIONS = ["getCanonicalLocales", "supportedValuesOf"] as const;

/** QuickJS ignores the locale in these, or gets local time wrong in the hours after a clock change. */
export const LOCAL_METHODS = {
  BigInt: ["toLocaleString"],
  Number: ["toLocaleString"],
  String: ["localeCompare", "toLocaleLowerCase", "toLocaleUpperCase"],
  Date: [
    ...["toLocaleString", "toLocaleDateString", "toLocaleTimeString", "toString", "toTimeString"],
    ...["setFullYear", "setMonth", "setDate", "setHours", "setMinutes", "setSeconds"],
    "setMilliseconds",
  ],
} as const;

export const URL_PARTS = [
  ...["href", "origin", "protocol", "username", "password", "host", "hostname", "port"],
  ...["pathname", "search", "hash"],
] as const;

export type NativeName =
  | "intl"
  | "intlFunction"
  | "supportedLocales"
  | "localMethod"
  | "localTime"
  | "url"
  | "parseQuery"
  | "formatQuery"
  | "decode"
  | "atob"
  | "btoa"
  | "randomUUID"
  | "randomBytes";

/** A value with its type, for what JSON would lose: NaN, -0, big integers, dates and `undefined`. */
export type Packed = [type: "number" | "bigint" | "date" | "json", value?: unknown];

export function pack(value: unknown): Packed {
  if (typeof value === "number") return ["number", Object.is(value, -0) ? "-0" : String(value)];
  if (typeof value === "bigint") return ["bigint", String(value)];
  if (value instanceof Date) return ["date", String(value.getTime())];
  return value === undefined ? ["json"] : ["json", value];
}

export function unpack([type, value]: Packed): unknown {
  if (type === "number") return Number(value);
  if (type === "bigint") return BigInt(String(value));
  return type === "date" ? new Date(Number(value)) : value;
}
