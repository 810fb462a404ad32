import { isObject, type Json } from "../../base/json.js";
import { oneLine } from "../../catalog/markdown.js";
import type { CallCount } from "../../functions/omitted-calls.js";
import { countAllCalls, isPlainRead } from "../../functions/script-report.js";
import { effectOf } from "../../protocol/effect.js";
import type { FilePart } from "../../protocol/files.js";
import type { Outcome, ScriptCall, ScriptReport } from "../../protocol/outcome.js";
import { describeEdit } from "./edited-arguments.js";

/** When a script succeeds, this many of its successful writes are listed, and the tally has the rest. */
const WRITES_LISTED_ON_SUCCESS = 10;
const SOURCE_LINE_CHARACTERS = 200;

/**
 * One call's outcome as the model reads it, as JSON. `pageUpdate` says how the page changed
 * meanwhile, and `args` are the call's arguments, to quote a script's failing line or word an edit.
 * The same input must always give the same text, or prompt caches break.
 */
export function resultText(outcome: Outcome, pageUpdate?: string, args?: Json): string {
  const { status, code, error, result, note, script, files } = asTold(outcome);
  return JSON.stringify({
    status,
    code,
    error,
    edited: describeEdit(args, outcome.arguments),
    sourceLine: script && failingLine(error, args),
    effect: script ? undefined : describeEffect(outcome),
    ...(script && describeCalls(script, status === "success")),
    result,
    files: filesBeside(result, files),
    unsavedFiles: outcome.unsavedFiles,
    note,
    logs: script?.logs.length ? script.logs : undefined,
    pageUpdate,
  });
}

/** An outcome without what `toModelOutput` keeps for the chat alone. */
export function asTold(outcome: Outcome): Outcome {
  const { modelOutput, files, ...rest } = outcome;
  return modelOutput === undefined ? outcome : { ...rest, result: modelOutput };
}

/** The files that the user got and the result doesn't name, as when it was cut or a script made them. */
function filesBeside(result: Json | undefined, files: FilePart[] = []): FilePart[] | undefined {
  if (files.length === 0) return undefined;
  const json = JSON.stringify(result ?? null);
  const unnamed = files.filter(({ id }) => !json.includes(id));
  return unnamed.length > 0 ? unnamed : undefined;
}

/**
 * What a call that didn't succeed may have done. Nothing is claimed without `started`: a call that
 * never began says so in its error, and a page from before that field doesn't send it.
 */
function describeEffect(outcome: Outcome): string | undefined {
  if (!outcome.started || effectOf(outcome) !== "possibly-done") return undefined;
  const verbs = { error: "Failed", cancelled: "Stopped", unknown: "Interrupted", success: "" };
  const when = outcome.progress === undefined ? "after it began" : `at ${outcome.progress}%`;
  return `${verbs[outcome.status]} ${when}, so it may have taken effect, in whole or in part. Check before you repeat it.`;
}

/** The line of a script that its error names. */
function failingLine(error: string | undefined, args: Json | undefined): string | undefined {
  const number = /^Line (\d+): /.exec(error ?? "")?.[1];
  if (!number || !isObject(args) || typeof args.code !== "string") return undefined;
  const line = args.code.split(/\r\n?|\n/)[Number(number) - 1];
  return line && oneLine(line, SOURCE_LINE_CHARACTERS);
}

/** A tally of all of a script's calls, and its writes and failures one by one, in their order. */
function describeCalls(report: ScriptReport, succeeded: boolean): object {
  const counts = countAllCalls(report);
  let writesLeft = succeeded ? WRITES_LISTED_ON_SUCCESS : Infinity;
  const listed: ScriptCall[] = [];
  for (const call of report.calls) {
    if (call.proposed !== undefined) listed.push(call);
    if (call.proposed !== undefined || isPlainRead(call)) continue;
    if (call.status === "success") writesLeft--;
    if (call.status !== "success" || writesLeft >= 0) listed.push(call);
  }
  const notable = counts.reduce((sum, kind) => sum + (isPlainRead(kind) ? 0 : kind.count), 0);
  const unlisted = notable - listed.filter((call) => !isPlainRead(call)).length;
  return {
    tally: tally(counts),
    callsMade: listed.length > 0 ? listed.map(describeCall) : undefined,
    callsOnlyInTally: unlisted > 0 ? unlisted : undefined,
  };
}

function describeCall(call: ScriptCall): object {
  const { functionName, arguments: args, status, error } = call;
  const edited = describeEdit(call.proposed, args);
  return { functionName, arguments: args, edited, status, error, effect: effectInScript(call) };
}

function effectInScript(call: ScriptCall): string | undefined {
  if (call.status === "success" || call.readOnly) return undefined;
  const effect = effectOf(call);
  if (effect === "done") return "took effect";
  if (effect === "possibly-done") return "may have taken effect";
  // A page that sends no `code` sends no `started` either, so its calls may have begun.
  return call.code === undefined ? undefined : "never started";
}

/** For example `order.refund: 1 failed; order.refund: 249 succeeded; order.get: 600 read`. */
function tally(counts: CallCount[]): string {
  if (counts.length === 0) return "The script made no calls.";
  const rank = (kind: CallCount): number => {
    if (kind.status !== "success") return 0;
    return kind.readOnly ? 2 : 1;
  };
  return counts
    .toSorted((a, b) => rank(a) - rank(b))
    .map((kind) => `${kind.functionName}: ${kind.count} ${ending(kind)}`)
    .join("; ");
}

function ending({ status, effect, readOnly }: CallCount): string {
  if (status === "success") return readOnly ? "read" : "succeeded";
  const verb = { error: "failed", cancelled: "cancelled", unknown: "interrupted" }[status];
  if (readOnly || effect === "not-done") return verb;
  return effect === "done" ? `${verb} but took effect` : `${verb} and may have taken effect`;
}
