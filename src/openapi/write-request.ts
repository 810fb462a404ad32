import { isObject, type Json, type JsonObject } from "../base/json.js";
import type { IsWithheld } from "./credentials.js";
import { isJsonType, type Parameter } from "./document.js";
import { stringifyExactly } from "./large-integers.js";
import { type Inputs, PATH_VARIABLE } from "./operation-inputs.js";
import {
  asText,
  joinPairs,
  type Pair,
  writeHeader,
  writePairs,
  writePathValue,
} from "./write-parameter.js";

export interface WrittenParameters {
  /** The path and the query, to put after the server's address. */
  target: string;
  headers: [name: string, value: string][];
  /** Why the request may not be sent. These count as invalid arguments. */
  problems: string[];
}

/** Writes all of a request but its body, and says what rules the request out. */
export function writeParameters(
  template: string,
  { parameters, hasMethodField }: Inputs,
  args: JsonObject,
  isWithheld: IsWithheld,
): WrittenParameters {
  const problems: string[] = [];
  const pathValues = new Map<string, string>();
  const query: Pair[] = [];
  const headers: WrittenParameters["headers"] = [];

  for (const [argument, parameter] of parameters) {
    const given = Object.hasOwn(args, argument) ? args[argument] : undefined;
    if (given === undefined || given === null) continue;
    const value = inMediaType(given, parameter);
    if (parameter.in === "path") {
      pathValues.set(parameter.name, writePathValue(parameter.name, value, parameter));
    } else if (parameter.in === "header") {
      const text = writeHeader(value, parameter);
      if (/[^\t\x20-\x7e\xa0-\xff]/.test(text))
        problems.push(`${argument}: is a header, so it must be one line of Latin-1 text`);
      headers.push([parameter.name, text]);
    } else {
      const pairs = writePairs(parameter.name, value, parameter);
      // An object's keys become the names of parameters.
      for (const [name] of pairs) {
        if (isWithheld({ in: "query", name })) problems.push(`${argument}: may not set ${name}`);
      }
      query.push(...pairs);
    }
  }

  // With this field, Rails and Laravel would run another operation than the one that was allowed.
  if (isObject(args.body) && Object.hasOwn(args.body, "_method") && !hasMethodField)
    problems.push("body: may not set _method");

  // Some documents tell two operations on one path apart by a fragment or a fixed query.
  const [, path = "", fixedQuery] = /^\/?([^?#]*)(?:\?([^#]*))?/.exec(template) ?? [];
  const fill = (text: string): string =>
    text.replace(PATH_VARIABLE, (_, name: string) => pathValues.get(name) ?? "");
  const segments = path.split("/").map((segment) => {
    const filled = fill(segment);
    if (filled !== segment && leavesSegment(filled))
      problems.push(
        `${segment} in the path: may not be empty, "." or "..", or have them as a part`,
      );
    return filled;
  });
  const search = [fill(fixedQuery ?? ""), joinPairs(query)].filter(Boolean).join("&");
  return { target: `/${segments.join("/")}${search && `?${search}`}`, headers, problems };
}

/** A parameter with `content` has a media type in place of a style. */
function inMediaType(value: Json, { content }: Parameter): Json {
  const [mediaType] = Object.keys(content ?? {});
  if (mediaType === undefined) return value;
  return isJsonType(mediaType) ? stringifyExactly(value) : asText(value);
}

/**
 * No encoding keeps `.` and `..` from moving along the path, and an empty segment names the
 * collection. A slash is encoded, but a proxy may decode it and then follow the dots beside it.
 */
function leavesSegment(encoded: string): boolean {
  const parts = encoded.split(/%2F|%5C/);
  return parts.every((part) => part === "") || parts.some((part) => /^\.\.?(%3B|;|$)/.test(part));
}
