import { unlessAborted } from "../../base/waiting.js";
import { AgentError, type ErrorBody } from "../../protocol/errors.js";
import { UnavailableError } from "../base/errors.js";
import { describeFault } from "../base/logger.js";
import { isRegenerating } from "../turn/regeneration.js";
import { end } from "../turn/transitions.js";
import { openCalls } from "../turn/turn.js";
import { noteUndos, toUndoLines } from "../turn/undo-notes.js";
import { runCutOff } from "./agent-run.js";
import type { LoopDependencies } from "./dependencies.js";
import type { LeasedTurn } from "./leased-turn.js";
import { runModelStep } from "./model-step.js";
import { runRegenerateStep } from "./regenerate-step.js";
import { isDueOnServer, runServerCalls } from "./server-calls.js";

const INTERNAL: ErrorBody = {
  type: "api_error",
  code: "internal_error",
  message: "Something went wrong on the assistant's server. Please try again.",
};

/** The first step was admitted with its turn. Without this, a turn that waits could spend past any limit. */
async function admitStep(
  { turn }: LeasedTurn,
  { quotas, throttle }: LoopDependencies,
): Promise<void> {
  if (turn.steps.length === 0) return;
  throttle.meter(turn.account).admit(0);
  await quotas.checkBudgets(turn.account);
}

/** The user may undo any earlier call at any time, so this is looked up before each request. */
async function learnOfUndos(leased: LeasedTurn, { store }: LoopDependencies): Promise<void> {
  const lines = toUndoLines(await store.listUndoNotes(leased.turn.conversationId));
  if (lines.length > 0) await leased.write((turn) => noteUndos(turn, lines));
}

/**
 * Advances a turn until it waits for its page or ends. It keeps nothing between rounds but the
 * stored turn, so any server can carry on from wherever another died.
 */
export async function runAgentLoop(
  leased: LeasedTurn,
  { forTurn, logger }: Pick<LoopDependencies, "forTurn" | "logger">,
): Promise<void> {
  try {
    while (leased.turn.status === "RUNNING") {
      leased.signal.throwIfAborted();
      const dependencies = await unlessAborted(forTurn(leased.turn), leased.signal);
      if (leased.turn.isRunOpen && !isRegenerating(leased.turn))
        throw runCutOff("The server that was following the agent's run went away.");
      if (openCalls(leased.turn).some(isDueOnServer)) {
        await runServerCalls(leased, dependencies);
        continue;
      }
      await learnOfUndos(leased, dependencies);
      if (isRegenerating(leased.turn)) await runRegenerateStep(leased, dependencies);
      else {
        await admitStep(leased, dependencies);
        await runModelStep(leased, dependencies);
      }
    }
  } catch (thrown) {
    // Stopped or taken over. Or the database is away, and then the lease runs out for a retry.
    if (leased.signal.aborted || thrown instanceof UnavailableError) return;
    let error = INTERNAL;
    if (thrown instanceof AgentError)
      error = { type: thrown.type, code: thrown.code, message: thrown.message };
    else logger.error({ turnId: leased.turn.id, ...describeFault(thrown) }, "turn failed");
    const { draft } = leased;
    await leased.write((turn) => end(turn, "ERROR", { draft, error })).catch(() => {});
  }
}
