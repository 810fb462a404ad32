import { toError } from "../../base/to-error.js";
import { AgentError } from "../../protocol/errors.js";
import { cancelled, failed, notStarted, type Outcome } from "../../protocol/outcome.js";
import type { WireCall } from "../../protocol/wire.js";
import { unreachable } from "../http/unreachable.js";
import type { ActingTurn } from "../turn/acting-turn.js";
import { startScript } from "../turn/call-transitions.js";
import { scriptOutcome } from "../turn/script-outcome.js";
import { passGate } from "./claim-call.js";

type Sandbox = typeof import("./script-work.js");

const LOAD_TRIES = 5;

/** Claims and runs a `script` call, and reports the calls that it made however it ends. */
export async function runScriptCall(turn: ActingTurn, call: WireCall): Promise<Outcome> {
  const { declarations, options } = turn.services;
  if (!declarations.catalog.scripts) return failed("scripts_off", "This page doesn't run scripts.");

  let sandbox: Sandbox;
  try {
    // Before the claim, so that a reload or a lost connection during this download costs nothing.
    sandbox = await loadSandbox(turn);
    const refusal = await passGate(turn, call);
    if (refusal) return refusal;
  } catch (error) {
    return turn.workSignal.aborted ? notStarted() : failed("load_failed", toError(error).message);
  }

  turn.change((record) => startScript(record, call.id));
  const calls = new sandbox.ScriptCalls(turn, call.id);
  const { outcome, logs } = await sandbox.runScript({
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

/** While the agent's server can't be reached either, a failed download only means waiting. */
function loadSandbox(turn: ActingTurn): Promise<Sandbox> {
  const { options } = turn.services;
  let tries = 0;
  return turn.persist(async () => {
    try {
      const [sandbox] = await Promise.all([
        import("./script-work.js"),
        options.workerUrl ? undefined : import("../../sandbox/worker-source.js"),
      ]);
      return sandbox;
    } catch (cause) {
      const { conversationId, server } = turn.record;
      await turn.transport.turns(conversationId, server?.position, turn.workSignal);
      if (++tries < LOAD_TRIES) throw unreachable(options.baseUrl, cause);
      const message = "A part of Pagehand didn't load. Reload the page.";
      throw new AgentError({ type: "api_error", code: "load_failed", message, cause });
    }
  }, turn.workSignal);
}
