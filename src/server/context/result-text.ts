import type { Outcome, ScriptReport } from "../../protocol/outcome.js";

/**
 * One call's outcome as the model reads it. `pageUpdate` says how the page changed meanwhile.
 * The same arguments must always give the same text, or prompt caches break.
 */
export function resultText({ script, ...outcome }: Outcome, pageUpdate?: string): string {
  const failedScript = outcome.status !== "success" ? script : undefined;
  // A script that caught a failure, or never awaited it, mustn't pass for one in which all went well.
  const failures = failedScript
    ? []
    : (script?.calls.filter(({ status }) => status !== "success") ?? []);
  return JSON.stringify({
    ...outcome,
    logs: script?.logs.length ? script.logs : undefined,
    callsMade: failedScript?.calls,
    callsThatFailed: failures.length > 0 ? failures : undefined,
    moreCallsMade: failedScript || hasOmittedFailure(script) ? script?.omitted : undefined,
    pageUpdate,
  });
}

function hasOmittedFailure(script: ScriptReport | undefined): boolean {
  return Object.keys(script?.omitted ?? {}).some((key) => !key.endsWith(" success"));
}
