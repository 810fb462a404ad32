// The transitions of an AG-UI agent's run, which follow the rules in `transitions.ts`. A model's
// answer is stored once it is whole. A run is stored as it goes, since the agent acts during it.
import { cancelled, failed, type Outcome } from "../../protocol/outcome.js";
import type { Warning } from "../../protocol/wire.js";
import type { ModelReply, ProviderData } from "../models/model.js";
import { finished, mapCalls, NOBODY_TO_ASK } from "./call-transitions.js";
import { recordStep } from "./transitions.js";
import { type Call, openCalls, type Step, type Turn } from "./turn.js";
import type { Spending } from "./usage.js";

const UNREPORTED: Outcome = {
  status: "unknown",
  code: "no_result",
  error: "The agent reported no result for this call: outcome unknown, check before retrying.",
};

const NOT_OUR_TOOL = failed(
  "unknown_function",
  "Not run: the app has no tool of this name. Reach its other functions through call_function.",
);

const AGENT_REPLACED = cancelled(
  "not_run",
  "Not run: the user approved this call, but its agent was no longer available, and another model answered.",
);

/** The agent's own calls that the user has approved, and that it will run once it is told so. */
export function approvedCalls(turn: Turn): string[] {
  return openCalls(turn).flatMap(({ agentCallId, state }) =>
    agentCallId !== undefined && state === "pending" ? [agentCallId] : [],
  );
}

function moveOwnCalls(turn: Turn, from: Call["state"], to: Call["state"]): Turn {
  return mapCalls(turn, (call) =>
    call.agentCallId !== undefined && call.state === from ? { ...call, state: to } : call,
  );
}

/** Stored before the request is sent, so that whoever finds the turn later knows that the agent may have acted. */
export function beginRun(turn: Turn): Turn {
  return turn.isRunOpen ? turn : { ...moveOwnCalls(turn, "pending", "running"), isRunOpen: true };
}

/** The request turned out not to have reached the agent. */
export function withdrawRun(turn: Turn): Turn {
  const { isRunOpen, ...rest } = turn;
  return isRunOpen ? moveOwnCalls(rest, "running", "pending") : turn;
}

/** Only a turn's last step may have open calls, so one that has them takes in what follows. */
function join(earlier: Step, later: Step): Step {
  return {
    ...later,
    parts: [...earlier.parts, ...later.parts],
    calls: [...earlier.calls, ...later.calls],
  };
}

/** Stores a call that the agent has begun, with the text that was streamed before it. */
export function startOwnCall(turn: Turn, attempt: number, step: Step): Turn {
  if (turn.attempt !== attempt) return turn;
  const last = turn.steps.at(-1);
  const steps =
    last && openCalls(turn).length > 0
      ? turn.steps.with(-1, { ...join(last, step), isMidRun: last.isMidRun })
      : [...turn.steps, step];
  return { ...turn, attempt: attempt + 1, steps };
}

export function updateOwnCall(
  turn: Turn,
  agentCallId: string,
  { outcome, providerData }: { outcome?: Outcome; providerData?: ProviderData },
): Turn {
  const step = turn.steps.at(-1);
  const index = step?.calls.findLastIndex((call) => call.agentCallId === agentCallId) ?? -1;
  const call = step?.calls[index];
  if (!step || !call) return turn;

  const callPart = step.parts.filter(({ type }) => type === "call")[index];
  const parts = step.parts.map((part) =>
    part === callPart && providerData ? { ...part, providerData } : part,
  );
  // The first result wins: a call that the user declined stays so, whatever the agent makes of that.
  const calls =
    outcome && call.state !== "finished"
      ? step.calls.with(index, finished(call, outcome))
      : step.calls;
  return { ...turn, steps: turn.steps.with(-1, { ...step, parts, calls }) };
}

export interface Answered {
  step: Step;
  usage: Spending;
  warnings: Warning[];
  /** The agent's ids of calls that it expects us to answer. */
  leftToUs?: ModelReply["leftToUs"];
}

/** Records a step. If a run led to it, that is over, and its open calls are settled first. */
export function recordAnswer(turn: Turn, attempt: number, answered: Answered): Turn {
  if (turn.status !== "RUNNING" || turn.attempt !== attempt) return turn;
  const { step, usage, warnings, leftToUs = [] } = answered;
  const approvalFor = ({ agentCallId }: Call) =>
    step.interrupts?.find(({ kind, callId }) => kind === "approval" && callId === agentCallId);
  const isLeftToUs = ({ agentCallId = "" }: Call): boolean => leftToUs.includes(agentCallId);

  function settle(call: Call): Call {
    if (call.state === "finished") return call;
    if (call.state === "pending") return finished(call, AGENT_REPLACED);
    const approval = approvalFor(call);
    if (!approval) return finished(call, isLeftToUs(call) ? NOT_OUR_TOOL : UNREPORTED);
    if (turn.page.reviews === "none") return finished(call, NOBODY_TO_ASK);
    const review = { required: true, question: approval.question, description: call.name };
    return { ...call, state: "waiting", ask: { kind: "approval", ...review, round: 0 } };
  }

  const { isRunOpen, ...settled } = mapCalls(turn, settle);
  const { steps } = settled;
  const last = steps.at(-1);
  const agentWaits = openCalls(turn).some((call) => approvalFor(call) || isLeftToUs(call));
  if (!last || !agentWaits) return recordStep(settled, steps.length, step, usage, warnings);
  // As calls of the step that is recorded, they keep the turn going.
  const before = { ...settled, steps: steps.slice(0, -1) };
  return recordStep(before, before.steps.length, join(last, step), usage, warnings);
}
