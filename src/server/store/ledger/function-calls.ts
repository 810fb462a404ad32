// A turn's calls as the console counts them: a script's own calls too, and none that only looks
// something up in the docs or the history.
import { shorten } from "../../../base/text.js";
import { countOmittedCalls } from "../../../functions/omitted-calls.js";
import type { Outcome } from "../../../protocol/outcome.js";
import { READ_RESULT } from "../../context/cleared-results.js";
import { READ_FILE } from "../../context/file-views.js";
import { ASK_USER } from "../../tools/ask-user.js";
import { CALL_FUNCTION, READ_DOCS, SEARCH_DOCS } from "../../tools/built-in-tools.js";
import type { Call } from "../../turn/turn.js";
import { type Counts, count, countDuration } from "./counts.js";

const OUR_OWN = [
  ...[CALL_FUNCTION, SEARCH_DOCS, READ_DOCS, ASK_USER].map(({ name }) => name),
  READ_RESULT,
  READ_FILE,
];

/** A page may report names and codes of any length. */
export const NAME_CHARACTERS = 120;

/** One call, or several of a script's that ended alike. */
export interface FunctionCall extends Partial<Pick<Outcome, "status" | "code" | "error">> {
  name: string;
  times: number;
  durationMs?: number;
  /** Whether it shows that the function exists. A call may be refused before its name is looked up. */
  provesName: boolean;
}

/** A script's call ends with one of these only after its function was found. */
const CODES_OF_FUNCTIONS = ["invalid_arguments", "declined", "handler_error", "timeout"];

export function isUnknownFunction({ code }: FunctionCall): boolean {
  return code === "unknown_function";
}

export function functionCallsOf(call: Call): FunctionCall[] {
  const { name, outcome, durationMs } = call;
  if (OUR_OWN.includes(name) && call.runsOn === "server" && !call.isServerTool) return [];
  const { status, code, error, script } = outcome ?? {};
  const provesName = call.runsOn === "page" || call.isServerTool === true;
  const own = { name, times: 1, status, code, error, durationMs, provesName };
  if (!script) return [own];

  const listed = script.calls.map(({ functionName, status, code, error }) => ({
    name: shorten(functionName, NAME_CHARACTERS),
    times: 1,
    status,
    code,
    error,
    provesName: status === "success" || CODES_OF_FUNCTIONS.includes(code ?? ""),
  }));
  const omitted = countOmittedCalls(script).map(({ functionName, status, count: times }) => ({
    name: shorten(functionName, NAME_CHARACTERS),
    times,
    status,
    provesName: status === "success",
  }));
  return [own, ...listed, ...omitted];
}

/** By the function's name. A function that doesn't exist is a gap, and isn't counted here. */
export function countFunctions(calls: Call[]): Map<string, Counts> {
  const byName = new Map<string, Counts>();
  for (const call of calls) {
    for (const made of functionCallsOf(call)) {
      if (isUnknownFunction(made)) continue;
      const counts = byName.get(made.name) ?? {};
      byName.set(made.name, counts);
      countCall(counts, made);
    }
    for (const [name, times] of undosOf(call)) {
      const counts = byName.get(name);
      if (counts) count(counts, "undos", times);
    }
  }
  return byName;
}

/** The names that the model may have made up, since none of the calls shows that they exist. */
export function unprovenNamesOf(calls: Call[]): string[] {
  const made = calls.flatMap(functionCallsOf).filter((call) => !isUnknownFunction(call));
  const names = new Set(made.map(({ name }) => name));
  for (const { name, provesName } of made) if (provesName) names.delete(name);
  return [...names];
}

/** The codes among one function's counts. */
export function failureCodes(counts: Counts): string[] {
  return Object.keys(counts).flatMap((key) => /^code:(.*)$/s.exec(key)?.[1] ?? []);
}

function countCall(counts: Counts, call: FunctionCall): void {
  const { times, status, code, error = "", durationMs } = call;
  count(counts, "total", times);
  if (durationMs !== undefined) countDuration(counts, "ms", durationMs);
  if (code === "declined") count(counts, "declines", times);
  if (status !== "error" && status !== "unknown") return;
  count(counts, `code:${shorten(code ?? "(other)", NAME_CHARACTERS)}`, times);
  if (code !== "invalid_arguments") return;
  for (const field of invalidFields(error)) count(counts, `field:${field}`);
}

/** Reads `Invalid arguments for "f": lines.0.sku: is required; note: …` as `lines.*.sku` and `note`. */
function invalidFields(error: string): Set<string> {
  const problems = error.replace(/^Invalid arguments for "[^"]*": /, "").split("; ", 20);
  const paths = problems.flatMap((problem) => /^([^\s:]{1,120}): /.exec(problem)?.[1] ?? []);
  return new Set(paths.map((path) => path.replace(/(?<=^|\.)\d+(?=\.|$)/g, "*")));
}

/** An undo that stopped part of the way through several functions doesn't say whose calls it reached. */
function undosOf({ name, outcome, undo }: Call): [name: string, times: number][] {
  const undone = undo?.tally.undone ?? 0;
  if (undone === 0) return [];
  const inScript = Object.entries(outcome?.script?.undoable ?? {});
  if (undone === undo?.tally.total) return [[name, 1], ...inScript];
  const [only] = inScript;
  return only && inScript.length === 1
    ? [
        [name, 1],
        [only[0], undone],
      ]
    : [[name, 1]];
}
