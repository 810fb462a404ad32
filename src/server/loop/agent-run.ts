// The loop's side of an AG-UI agent's run: it stores what the agent does as that happens.
import { fitOutcome } from "../../functions/fit-outcome.js";
import { AgentError } from "../../protocol/errors.js";
import { sha256 } from "../base/hash.js";
import type { Limits } from "../base/limits.js";
import type { AgentRun } from "../models/model.js";
import {
  approvedCalls,
  beginRun,
  startOwnCall,
  updateOwnCall,
  withdrawRun,
} from "../turn/run-transitions.js";
import type { Turn } from "../turn/turn.js";
import type { LeasedTurn } from "./leased-turn.js";
import { resolveOwnCall } from "./resolve-calls.js";

/** For a run that has begun, and so isn't tried again. `reason` must be fit for users. */
export function runCutOff(reason: string): AgentError {
  return new AgentError({
    type: "model_error",
    code: "agent_run_cut_off",
    message: `${reason} It may already have done some of the work, so check before you try again.`,
  });
}

/** `prefix` is for the steps that the run stores, as in `Step.prefix`. */
export function agentRun(
  leased: LeasedTurn,
  prefix: string,
  { resultBytes }: Pick<Limits, "resultBytes">,
): AgentRun {
  const { conversationId, user } = leased.turn;
  return {
    threadId: threadIdOf(leased.turn),
    conversationId,
    user,
    approved: approvedCalls(leased.turn),
    begin: () => leased.write(beginRun),
    withdraw: () => leased.write(withdrawRun),

    startCall(agentCallId, parts) {
      const { attempt } = leased.turn;
      const resolved = resolveOwnCall(agentCallId, parts, leased.turn);
      const step = { ...resolved, prefix, at: Date.now(), isMidRun: true };
      return leased.write((turn) => startOwnCall(turn, attempt, step));
    },

    updateCall(agentCallId, { outcome, providerData }) {
      const update = { outcome: outcome && fitOutcome(outcome, resultBytes), providerData };
      return leased.write((turn) => updateOwnCall(turn, agentCallId, update));
    },
  };
}

/**
 * A page chooses its conversation's id, and could take that of a deleted one, which the agent may
 * still remember. So the owner is part of the thread's id. Some agents insist on a UUID.
 */
function threadIdOf({ owner, conversationId }: Turn): string {
  const hash = sha256(JSON.stringify([owner, conversationId]));
  return hash.replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5");
}
