import { nestsDeeperThan } from "../../base/json.js";
import { shorten } from "../../base/text.js";
import { cancelled, failed, type Outcome } from "../../protocol/outcome.js";
import type { Failure } from "../bridge.js";
import {
  ERROR_CHARACTERS,
  figure,
  memoryLimit,
  type ScriptLimits,
  stackLimit,
  VALUE_CHARACTERS,
  VALUE_LEVELS,
} from "../limits.js";

export function successOutcome(json: string | null, length: number): Outcome {
  if (typeof json !== "string") return { status: "success" };
  if (Math.max(length, json.length) > VALUE_CHARACTERS) {
    return {
      status: "success",
      result: shorten(json, VALUE_CHARACTERS),
      note: `The return value is ${figure(length)} characters of JSON, and this is only its start. Return less.`,
    };
  }
  const result = JSON.parse(json);
  if (!nestsDeeperThan(result, VALUE_LEVELS)) return { status: "success", result };
  return failed(
    "script_size_limit",
    `The script ran, but its return value nests past the limit of ${VALUE_LEVELS} levels.`,
  );
}

export function failureOutcome(failure: Failure, limits: ScriptLimits): Outcome {
  const { name, message, line, call, unawaited } = failure;
  const where = line ? `Line ${Number(line)}: ` : "";
  if (name === "InternalError" && /out of memory|string too long/.test(message)) {
    return memoryLimit(limits);
  }
  if (!call && /^(Maximum call stack size exceeded|stack overflow)$/.test(message)) {
    return stackLimit(where);
  }

  const wasCancelled = call?.status === "cancelled";
  const what = call ? `${call.name} ${wasCancelled ? "was cancelled" : "failed"}` : name;
  const hint = unawaited ? " (Nothing awaited this promise, so the rest of the script ran.)" : "";
  const error = shorten(`${where}${what}: ${message}`, ERROR_CHARACTERS) + hint;
  if (wasCancelled) return cancelled(shorten(String(call.code), 100), error);
  return failed("script_error", error);
}
