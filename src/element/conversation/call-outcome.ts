import { type CallStatus, type CallView, isFinished } from "../../functions/call-view.js";
import { type Effect, effectOf } from "../../protocol/effect.js";
import type { IconName } from "../all-icons.js";
import type { Strings, Translate } from "../strings.js";

const ICONS: Record<CallStatus, IconName> = {
  streaming: "spinner",
  pending: "clock",
  "awaiting-approval": "shield",
  "awaiting-answer": "help",
  running: "spinner",
  success: "check",
  error: "alert",
  cancelled: "ban",
  unknown: "alert",
};

/** By an outcome's code. The outcome's own `error` is written for the model. */
const REASONS = new Map<string | undefined, keyof Strings>([
  ["unknown_function", "callUnavailable"],
  ["scripts_off", "callUnavailable"],
  ["script_unavailable", "callUnavailable"],
  ["invalid_arguments", "callInvalid"],
  ["invalid_json", "callInvalid"],
  ["invalid_script", "callInvalid"],
  ["function_changed", "callChanged"],
  ["timeout", "callTimeout"],
  ["script_timeout", "callTimeout"],
]);

/** By the result of a form's call. "Done" would claim more than is known. */
const FORM_STATES = new Map<unknown, keyof Strings>([
  ["filled_in", "formFilledIn"],
  ["submitted", "formSubmitted"],
]);

/** How browsers word a bug or a failed request, as opposed to what an app throws on purpose. */
const ENGINE_MESSAGE =
  /cannot (read|set|access|destructure)|can't (access|find variable)|is not (a function|an object|defined|iterable|valid JSON)|is (undefined|null)$|failed to (fetch|execute)|^load failed|NetworkError|JSON\.parse|JSON Parse/i;

/** Whether an error's message was written for a person, as far as can be told. */
export function isForPeople(message: string): boolean {
  return !ENGINE_MESSAGE.test(message);
}

/** Undefined until the call has ended. A call that changes nothing is never "possibly done". */
export function callEffect(call: CallView): Effect | undefined {
  if (!isFinished(call.status)) return undefined;
  const effect = effectOf(call);
  return call.readOnly && effect === "possibly-done" ? "not-done" : effect;
}

export function callIcon(call: CallView): IconName {
  const effect = callEffect(call);
  if (effect === "done") return "check";
  return effect === "possibly-done" ? "alert" : ICONS[call.status];
}

/** A word or two for the card's head. */
export function callState(call: CallView, t: Translate): string {
  const effect = callEffect(call);
  if (effect === "done") return t(FORM_STATES.get(Object(call.result).formState) ?? "success");
  if (call.code === "declined") return t("declined");
  if (call.status === "cancelled" && effect === "possibly-done") return t("stopped");
  return t(call.status);
}

/** Why a call didn't succeed, if its state doesn't say. */
export function callReason(call: CallView, t: Translate): string | undefined {
  const effect = callEffect(call);
  if (!effect || effect === "done" || call.code === "declined") return undefined;
  const reason = REASONS.get(call.code);
  if (reason) return t(reason);
  if (call.calls?.length) return t("scriptUnfinished");
  if (call.code === "handler_error" && call.error && isForPeople(call.error)) return call.error;
  if (call.status === "error") return t("callFailed");
  const neverBegan = call.status === "cancelled" && !call.started && call.code !== "cancelled";
  return neverBegan ? t("notStarted") : undefined;
}

/** Says that a call may have taken effect, and how far it got. */
export function callWarning(call: CallView, t: Translate): string | undefined {
  if (callEffect(call) !== "possibly-done") return undefined;
  if (call.progress) return t("possiblyDoneAt", { progress: Math.round(call.progress) });
  return t(call.status === "unknown" ? "unknownHint" : "possiblyDone");
}
