import { READ_RESULT, readResult } from "../context/cleared-results.js";
import { findPageUpdate } from "../context/preface.js";
import { functionChanges } from "../context/prompt.js";
import type { Toolset } from "../context/toolset.js";
import type { Services } from "../engine/services.js";
import type { JoinedCatalog } from "../tools/joined-catalog.js";
import { resolveCalls } from "../tools/resolve-calls.js";
import { notePageUpdate, recordStep } from "../turn/transitions.js";
import { type Call, messageText, stepsTaken, type Turn } from "../turn/turn.js";
import { turnFailure } from "./ask-model.js";
import { askWithHistory, roomFor } from "./fit-request.js";
import type { LeasedTurn } from "./leased-turn.js";
import { holdServerCalls } from "./server-calls.js";

/** Asks the model once, with retries, and records its answer and its calls. */
export async function runModelStep(run: LeasedTurn, services: Services): Promise<void> {
  const { catalogs, limits } = services;
  const { setup, page, steps } = run.turn;
  if (stepsTaken(run.turn) >= limits.steps) {
    throw turnFailure(
      "step_limit",
      `The assistant stopped after ${limits.steps} steps without an answer. Ask it to continue, or try a smaller request.`,
    );
  }
  const toolset = await catalogs.toolset(setup.page, setup.server);
  const offer = await catalogs.offer(page.catalog, setup.server);

  // Before the first step there is no result to carry an update, so changes wait for the second.
  if (steps.length > 0) await storePageUpdate(run, { ...run.turn, page }, offer, services);

  const { reply, usage, prefix } = await askWithHistory(run, toolset, offer, services);
  if (reply.finish === "filtered")
    throw turnFailure("model_filtered", "The model's provider withheld the answer.");
  const resolved = services.throttle
    .meter(run.turn.account)
    .measure(() => resolveCalls(reply, { turn: run.turn, toolset, offer, limits }));
  const answered = await answerResultReads(resolved.calls, run.turn, toolset, services);
  const calls = await holdServerCalls(answered, run, services);
  const step = { parts: resolved.parts, calls, prefix, at: Date.now() };
  const warnings = offer.warnings.filter(
    ({ message }) => !run.turn.warnings.some((known) => known.message === message),
  );
  if (reply.finish === "length" && calls.length === 0) {
    warnings.push({
      code: "answer_cut",
      message: "The answer was cut off at the output token limit.",
    });
  }
  await run.write((turn) => recordStep(turn, steps.length, step, usage, warnings));
}

async function storePageUpdate(
  run: LeasedTurn,
  turn: Turn,
  offer: JoinedCatalog,
  { catalogs, throttle, instructions, ignorePersona }: Services,
): Promise<void> {
  const update = await findPageUpdate(turn, async (catalog) => {
    const before = await catalogs.offer(catalog, turn.setup.server);
    const options = { instructions, ignorePersona, text: messageText(turn) };
    return throttle.meter(turn.account).measure(() => functionChanges(before, offer, options));
  });
  await run.write((latest) => notePageUpdate(latest, update));
}

/** No catalog has `READ_RESULT`, so a well-formed call of it arrives here as an unknown function. */
async function answerResultReads(
  calls: Call[],
  turn: Turn,
  toolset: Toolset,
  services: Services,
): Promise<Call[]> {
  // At three bytes a token, a page takes a third of the room, so it needn't be cut in its turn.
  const bytes = Math.min(services.limits.resultBytes, roomFor(toolset, services).messageTokens);
  const turnAt = async (position: number): Promise<Turn | undefined> =>
    (await services.store.listTurns(turn.conversationId, position, position + 1))[0];
  return Promise.all(
    calls.map(async (call) =>
      call.name === READ_RESULT && call.outcome?.code === "unknown_function"
        ? { ...call, outcome: await readResult(call.arguments, bytes, turnAt) }
        : call,
    ),
  );
}
