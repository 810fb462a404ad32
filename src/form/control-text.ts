// Every control holds text. This is how each kind turns a value into that text, and back.
import type { Json } from "../base/json.js";
import type { SchemaType } from "../protocol/catalog.js";
import { typeOf } from "../schema/find-problems.js";
import { type DecimalMark, readListedNumber, readNumber, writeNumber } from "./number-text.js";

/**
 * `text` and `date` hold their value as it is. So does `mixed`, for a type such as "string or
 * number", unless it reads as JSON of an allowed type. The `-lines` kinds hold a list, an item a
 * line. The others hold JSON: `choice` one of the choices, and `several` a list of them.
 */
export type ControlKind =
  | "text"
  | "date"
  | "mixed"
  | "number"
  | "choice"
  | "several"
  | "text-lines"
  | "number-lines"
  | "json";

export interface Control {
  kind: ControlKind;
  types: readonly SchemaType[];
  choices: readonly Json[];
  decimalMark: DecimalMark;
  /** Set for a text that came with these line ends. A browser's text field has only line feeds. */
  lineEnd?: "\r\n";
}

/** Stands for what is in a date field while the browser can't read it, and won't tell. */
export const UNREADABLE = "unreadable";

export function toText({ kind, decimalMark }: Control, value: Json): string {
  const write = (item: Json): Json =>
    typeof item === "number" ? writeNumber(item, decimalMark) : item;
  if (kind === "json") return JSON.stringify(value, undefined, 2);
  if (kind.endsWith("-lines") && Array.isArray(value)) return value.map(write).join("\n");
  if (kind === "number" && typeof value === "number") return writeNumber(value, decimalMark);
  const isTextual = kind === "text" || kind === "date" || kind === "mixed";
  return isTextual && typeof value === "string" ? value : JSON.stringify(value);
}

/** Throws for text that can't be read. Whether the value is valid is for the schema to say. */
export function readText(control: Control, text: string): Json {
  const { kind, decimalMark, lineEnd } = control;
  switch (kind) {
    case "text":
      return lineEnd ? text.replaceAll("\n", lineEnd) : text;
    case "date":
      return text;
    case "mixed":
      return readMixed(text, control);
    case "number":
      return refuseRounded(readNumber(text, decimalMark));
    case "text-lines":
      return lines(text);
    case "number-lines":
      return lines(text).map((line) => refuseRounded(readListedNumber(line, decimalMark)));
    default:
      return parseJson(text);
  }
}

function lines(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}

/** `42` is a number where one is allowed, and `abc` a string. Quotes make a string of `"42"`. */
function readMixed(text: string, { types, decimalMark }: Control): Json {
  let value: Json;
  try {
    value = parseJson(text);
  } catch {
    return text;
  }
  const isAllowed =
    types.includes(typeOf(value)) || (types.includes("integer") && Number.isInteger(value));
  if (!isAllowed) return text;
  return typeof value === "number" ? readNumber(text, decimalMark) : value;
}

export function parseJson(text: string): Json {
  return JSON.parse(text, (_key, value) => refuseRounded(value));
}

function refuseRounded<Value>(value: Value): Value {
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER)
    throw new Error("A number this large would be rounded. Send it as a string.");
  return value;
}
