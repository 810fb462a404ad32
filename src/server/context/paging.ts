// The model reads a long result or file a page at a time, each from an `offset` that it gives.
import type { Json } from "../../base/json.js";
import { failed, type Outcome } from "../../protocol/outcome.js";

export function isOffset(offset: Json, size: number): offset is number {
  return typeof offset === "number" && Number.isInteger(offset) && offset >= 0 && offset < size;
}

export function badOffset(size: number): Outcome {
  return failed("invalid_arguments", `"offset" must be a whole number below ${size}.`);
}

/** How much text fits in a result of `resultBytes`. As a JSON string, it can double in size. */
export function pageBytes(resultBytes: number): number {
  return Math.max(100, Math.floor(resultBytes / 2) - 50);
}
