import { AgentError, type ErrorBody } from "../../protocol/errors.js";
import type { Services } from "../engine/services.js";
import { describeFault } from "../turn/telemetry.js";
import { end } from "../turn/transitions.js";
import { openCalls } from "../turn/turn.js";
import type { LeasedTurn } from "./leased-turn.js";
import { runModelStep } from "./model-step.js";
import { isDueOnServer, runServerCalls } from "./server-calls.js";

const INTERNAL: ErrorBody = {
  type: "api_error",
  code: "internal_error",
  message: "Something went wrong on the assistant's server. Please try again.",
};

/** The first step was admitted with its turn. Without this, a turn that waits could spend past any limit. */
async function admitStep({ turn }: LeasedTurn, { quotas, throttle }: Services): Promise<void> {
  if (turn.steps.length === 0) return;
  throttle.meter(turn.account).admit(0);
  await quotas.checkBudgets(turn.account);
}

/**
 * Advances a turn until it waits for its page or ends. It keeps nothing between rounds but the
 * stored turn, so any server can carry on from wherever another died.
 */
export async function runAgentLoop(run: LeasedTurn, services: Services): Promise<void> {
  try {
    while (run.turn.status === "RUNNING") {
      run.signal.throwIfAborted();
      if (openCalls(run.turn).some(isDueOnServer)) await runServerCalls(run, services);
      else {
        await admitStep(run, services);
        await runModelStep(run, services);
      }
    }
  } catch (thrown) {
    // Stopped or taken over. Or the database is away, and then the lease runs out for a retry.
    if (run.signal.aborted || (thrown instanceof AgentError && thrown.statusCode === 503)) return;
    let error = INTERNAL;
    if (thrown instanceof AgentError)
      error = { type: thrown.type, code: thrown.code, message: thrown.message };
    else services.logger.error({ turnId: run.turn.id, ...describeFault(thrown) }, "turn failed");
    const { draft } = run;
    await run.write((turn) => end(turn, "ERROR", { draft, error })).catch(() => {});
  }
}
