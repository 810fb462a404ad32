// The step that writes a turn's answer again, and in which no call can start.
//
// The request is the one that gave the first answer, tools and all. Taking the tools away, or
// setting the vendor's `tool_choice`, would break the prompt cache, and not every vendor or model
// server honours that. So calls are refused here, and the model is asked again.

import { failed } from "../../protocol/outcome.js";
import { resultText } from "../context/result-text.js";
import type { ModelMessage } from "../models/model.js";
import { discardStep, recordStep } from "../turn/transitions.js";
import { type Step, stepText } from "../turn/turn.js";
import { turnFailure } from "./ask-model.js";
import type { LoopDependencies } from "./dependencies.js";
import { askWithHistory } from "./fit-request.js";
import type { LeasedTurn } from "./leased-turn.js";
import { ANSWER_CUT } from "./model-step.js";
import { resolveCalls } from "./resolve-calls.js";

const MOST_REQUESTS = 3;

const REFUSAL = resultText(
  failed(
    "answer_only",
    "Not run: the user asked only for your answer to be written again, so no call can run now. Answer from the results that you already have, and claim nothing that they don't show.",
  ),
);

export async function runRegenerateStep(
  leased: LeasedTurn,
  dependencies: LoopDependencies,
): Promise<void> {
  const { catalogs, limits, throttle } = dependencies;
  const { setup, steps, account } = leased.turn;
  const toolset = await catalogs.toolset(setup, dependencies);
  const joined = await catalogs.joined(leased.turn.page.catalog, setup.server);
  const help = await dependencies.openHelp?.();

  // The refused calls are shown only within this step. They never enter the history.
  const refusals: ModelMessage[] = [];
  const refusedSteps: Step[] = [];
  while (refusedSteps.length < MOST_REQUESTS) {
    const answer = await askWithHistory(leased, toolset, joined, dependencies, refusals);
    const { reply, usage } = answer;
    // Call ids count on from the steps before, and a vendor refuses one that comes twice.
    const turn = { ...leased.turn, steps: [...steps, ...refusedSteps] };
    const meter = throttle.meter(account);
    const resolved = await resolveCalls(reply, { turn, toolset, joined, limits }, meter);
    // Later requests lack the refusals, so reasoning that was signed after them isn't valid there.
    const step = { ...resolved, prefix: refusals.length > 0 ? "" : answer.prefix, at: Date.now() };

    if (step.calls.length === 0) {
      const warnings = reply.finish === "length" ? [ANSWER_CUT] : [];
      const written = { ...step, sources: help?.sourcesIn(stepText(step)) };
      return leased.write((latest) => recordStep(latest, steps.length, written, usage, warnings));
    }
    refusedSteps.push(step);
    refusals.push(...refuse(step));
    const { attempt } = leased.turn;
    await leased.write((latest) => discardStep(latest, attempt, usage));
  }
  throw turnFailure(
    "regenerate_needs_calls",
    "The assistant couldn't answer again without taking an action. Ask for that in a new message.",
  );
}

function refuse({ parts }: Step): ModelMessage[] {
  const results = parts
    .filter((part) => part.type === "call")
    .map(({ id, name }) => ({ callId: id, name, content: REFUSAL, isError: true }));
  return [
    { role: "assistant", parts, stale: false },
    { role: "tool", results },
  ];
}
