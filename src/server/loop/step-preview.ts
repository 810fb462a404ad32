// What a page is shown of a step while the model writes it, besides its text. None of it is stored,
// and nothing runs from it: the step that is recorded takes its place.
import { Allow, parse } from "partial-json";
import { isObject, type Json, type JsonObject } from "../../base/json.js";
import { shorten } from "../../base/text.js";
import type { StreamingCall } from "../../protocol/wire.js";
import type { Toolset } from "../context/toolset.js";
import { CALL_FUNCTION } from "../tools/built-in-tools.js";
import { parseArguments } from "../tools/parse-arguments.js";
import { NAME_CHARACTERS } from "./resolve-calls.js";

/** Arguments up to this many characters are read again whenever they have grown. */
const SHORT = 500;

/** Longer ones once they have grown by this factor, so that the cost of all readings stays linear. */
const GROWTH = 1.125;

/** A number counts only once it is whole, since 12 would mislead on the way to 1200. */
const UNFINISHED = Allow.OBJ | Allow.ARR | Allow.STR;

export interface WrittenCall {
  id: string;
  /** The tool's name and the JSON so far, as the model wrote them. */
  name: string;
  json: string;
  /** Gives the function behind a tool's name. */
  direct: Toolset["direct"];
}

interface Reading {
  of: WrittenCall;
  call: StreamingCall;
}

export class StepPreview {
  reasoning = "";
  readonly #written = new Map<string, WrittenCall>();
  readonly #readings = new Map<string, Reading>();

  writeCall(call: WrittenCall): void {
    this.#written.set(call.id, call);
  }

  /** The calls so far. Their JSON is parsed only when someone asks, and once for all who do. */
  readCalls(): StreamingCall[] {
    return [...this.#written.values()].map((written, index, all) => {
      const last = this.#readings.get(written.id);
      const isLatestCall = index === all.length - 1;
      if (last && !isOutOfDate(last.of, written, isLatestCall)) return last.call;
      const call = { id: written.id, version: (last?.call.version ?? 0) + 1, ...read(written) };
      this.#readings.set(written.id, { of: written, call });
      return call;
    });
  }
}

function isOutOfDate(read: WrittenCall, written: WrittenCall, isLatestCall: boolean): boolean {
  if (read === written) return false;
  const { length } = written.json;
  if (length <= SHORT || length >= read.json.length * GROWTH) return true;
  // The model has gone on to another call, so this one's ending may be all that is missing.
  return !isLatestCall && written.json.trimEnd().endsWith("}");
}

/** Names the call as `resolveCalls` will. */
function read({ name, json, direct }: WrittenCall): Pick<StreamingCall, "name" | "arguments"> {
  const toFunction = (tool: string): string => direct.get(tool) ?? shorten(tool, NAME_CHARACTERS);
  const args = parseUnfinished(json, UNFINISHED);
  if (name !== CALL_FUNCTION.name) return { name: toFunction(name), arguments: args };

  // Half a name could be another function's.
  const target = parseUnfinished(json, UNFINISHED & ~Allow.STR).name;
  if (typeof target !== "string") return { name, arguments: {} };
  return { name: toFunction(target.replace(/^rtcAgent\./, "")), arguments: inner(args.arguments) };
}

/** Some models write the inner arguments as JSON text. */
function inner(given: Json | undefined): Json {
  if (typeof given === "string") return parseUnfinished(given, UNFINISHED);
  return isObject(given) ? given : {};
}

/** An empty object for anything that couldn't become a call's arguments. */
function parseUnfinished(json: string, allowed: number): JsonObject {
  try {
    const parsed = parseArguments(JSON.stringify(parse(json, allowed)));
    return "args" in parsed ? parsed.args : {};
  } catch {
    return {};
  }
}
