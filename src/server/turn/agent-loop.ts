import { AgentError, type ErrorBody, toError } from "../../protocol/errors.js";
import { runModelStep } from "./model-step.js";
import type { Run } from "./run.js";
import { isDueOnServer, runServerCalls } from "./server-calls.js";
import type { Services } from "./services.js";
import { end } from "./transitions.js";
import { openCalls } from "./turn.js";

const INTERNAL: ErrorBody = {
  type: "api_error",
  code: "internal_error",
  message: "Something went wrong on the assistant's server. Please try again.",
};

/**
 * Advances a turn until it waits for its page or ends. It keeps nothing between rounds but the
 * stored turn, so any server can carry on from wherever another died.
 */
export async function runAgentLoop(run: Run, services: Services): Promise<void> {
  try {
    while (run.turn.status === "RUNNING") {
      run.signal.throwIfAborted();
      if (openCalls(run.turn).some(isDueOnServer)) await runServerCalls(run, services);
      else await runModelStep(run, services);
    }
  } catch (thrown) {
    // Stopped or taken over. Or the database is away, and then the lease runs out for a retry.
    if (run.signal.aborted || (thrown instanceof AgentError && thrown.statusCode)) return;
    let error = INTERNAL;
    if (thrown instanceof AgentError)
      error = { type: thrown.type, code: thrown.code, message: thrown.message };
    else
      services.logger.error({ turnId: run.turn.id, stack: toError(thrown).stack }, "turn failed");
    const { draft } = run;
    await run.write((turn) => end(turn, "ERROR", { draft, error })).catch(() => {});
  }
}
