import { cancelled, notStarted, type Outcome } from "../../protocol/outcome.js";
import type { WireCall } from "../../protocol/wire.js";
import { runScript } from "../../sandbox/run-script.js";
import type { ActingTurn } from "../turn/acting-turn.js";
import { scriptOutcome } from "../turn/script-outcome.js";
import { startScript } from "../turn/script-transitions.js";
import { passGate } from "./claim-call.js";
import { ScriptCalls } from "./script-calls.js";

/** Claims and runs a `script` call, and reports the calls that it made however it ends. */
export async function runScriptCall(turn: ActingTurn, call: WireCall): Promise<Outcome> {
  const { declarations, options } = turn.services;
  const refusal = await passGate(turn, call).catch(notStarted);
  if (refusal) return refusal;

  turn.change((record) => startScript(record, call.id));
  const calls = new ScriptCalls(turn, call.id);
  const { outcome, logs } = await runScript({
    code: call.code ?? "",
    functions: declarations.catalog.functions.map(({ name }) => name),
    call: (name, args) => calls.make(name, args),
    readAttachment: (id) => calls.readAttachment(id),
    signal: turn.workSignal,
    limits: options.limits,
    workerUrl: options.workerUrl,
  });
  const wasStopped = turn.workSignal.aborted;
  const report = await calls.end(logs);
  const ending = wasStopped
    ? cancelled("stopped", "The script was stopped while it ran.")
    : outcome;
  return scriptOutcome(ending, report);
}
