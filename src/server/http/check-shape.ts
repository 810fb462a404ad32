import type { ZodType } from "zod";
import { shorten } from "../../base/text.js";
import { invalidRequest } from "../../protocol/errors.js";

const MOST_ISSUES = 5_000;

/** The keys and indexes that lead from a request's body to one of its values. */
export type Place = readonly PropertyKey[];

export function describePlace(place: Place): string {
  return shorten(place.join("."), 300) || "The request";
}

/** Gives the value as `shape` reads it, or throws a 400 that names its first fault. */
export function checkShape<Value>(value: unknown, shape: ZodType<Value>, place: Place = []): Value {
  // Zod writes a message for every issue, which takes far longer than finding them. It asks this
  // function about each, which makes it the place to give up.
  let issues = 0;
  const error = (): undefined => {
    if (++issues > MOST_ISSUES)
      throw invalidRequest(
        "invalid_request",
        `Over ${MOST_ISSUES} of the request's values are wrong.`,
      );
  };
  const result = shape.safeParse(value, { error });
  if (result.success) return result.data;
  const { path = [], message = "" } = result.error.issues[0] ?? {};
  throw invalidRequest(
    "invalid_request",
    shorten(`${describePlace([...place, ...path])}: ${message}`, 500),
  );
}
