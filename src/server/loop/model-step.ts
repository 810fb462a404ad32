import type { Warning } from "../../protocol/wire.js";
import { READ_RESULT, readResult } from "../context/cleared-results.js";
import { READ_FILE } from "../context/file-views.js";
import { functionChanges } from "../context/function-changes.js";
import { fileWarnings } from "../context/plan-files.js";
import { findPageUpdate } from "../context/preface.js";
import { readFile } from "../context/read-file.js";
import type { Toolset } from "../context/toolset.js";
import type { JoinedCatalog } from "../tools/joined-catalog.js";
import { recordAnswer } from "../turn/run-transitions.js";
import { notePageUpdate } from "../turn/transitions.js";
import { type Call, messageText, stepsTaken, stepText, type Turn } from "../turn/turn.js";
import { answerLookUps } from "./answer-look-ups.js";
import { turnFailure } from "./ask-model.js";
import type { LoopDependencies } from "./dependencies.js";
import { askWithHistory, roomFor } from "./fit-request.js";
import type { LeasedTurn } from "./leased-turn.js";
import { resolveCalls } from "./resolve-calls.js";
import { holdServerCalls } from "./server-calls.js";

export const ANSWER_CUT: Warning = {
  code: "answer_cut",
  message: "The answer was cut off at the output token limit.",
};

/** Asks the model once, with retries, and records its answer and its calls. */
export async function runModelStep(
  leased: LeasedTurn,
  dependencies: LoopDependencies,
): Promise<void> {
  const { catalogs, limits } = dependencies;
  const { setup, page, steps } = leased.turn;
  if (stepsTaken(leased.turn) >= limits.steps) {
    throw turnFailure(
      "step_limit",
      `The assistant stopped after ${limits.steps} steps without an answer. Ask it to continue, or try a smaller request.`,
    );
  }
  const toolset = await catalogs.toolset(setup, dependencies);
  const joined = await catalogs.joined(page.catalog, setup.server);
  const help = await dependencies.openHelp?.();

  // Before the first step there is no result to carry an update, so changes wait for the second.
  if (steps.length > 0)
    await storePageUpdate(leased, { ...leased.turn, page }, joined, dependencies);

  const { reply, usage, prefix } = await askWithHistory(leased, toolset, joined, dependencies);
  const meter = dependencies.throttle.meter(leased.turn.account);
  const resolved = await resolveCalls(reply, { turn: leased.turn, toolset, joined, limits }, meter);
  const lookedUp = await answerLookUps(
    resolved.calls,
    { turn: leased.turn, joined, help },
    dependencies,
  );
  const answered = await answerResultReads(lookedUp, leased.turn, toolset, dependencies);
  const calls = await holdServerCalls(answered, leased, dependencies);
  const { interrupts, leftToUs } = reply;
  const sources = help?.sourcesIn(stepText(resolved));
  const step = { parts: resolved.parts, calls, sources, prefix, interrupts, at: Date.now() };
  const warnings = [...joined.warnings, ...fileWarnings(leased.turn)].filter(
    ({ message }) => !leased.turn.warnings.some((known) => known.message === message),
  );
  if (reply.finish === "length" && calls.length === 0) warnings.push(ANSWER_CUT);
  const { attempt } = leased.turn;
  await leased.write((turn) => recordAnswer(turn, attempt, { step, usage, warnings, leftToUs }));
}

async function storePageUpdate(
  leased: LeasedTurn,
  turn: Turn,
  joined: JoinedCatalog,
  { catalogs, throttle, instructions, ignorePersona }: LoopDependencies,
): Promise<void> {
  const update = await findPageUpdate(turn, async (catalog) => {
    const before = await catalogs.joined(catalog, turn.setup.server);
    const options = { instructions, ignorePersona, text: messageText(turn) };
    return functionChanges(before, joined, options, throttle.meter(turn.account));
  });
  await leased.write((latest) => notePageUpdate(latest, update));
}

/** No catalog has `READ_RESULT` or `READ_FILE`, so a well-formed call of one arrives here as an unknown function. */
async function answerResultReads(
  calls: Call[],
  turn: Turn,
  toolset: Toolset,
  dependencies: LoopDependencies,
): Promise<Call[]> {
  // At three bytes a token, a page takes a third of the room, so it needn't be cut in its turn.
  const bytes = Math.min(
    dependencies.limits.resultBytes,
    roomFor(toolset, dependencies).messageTokens,
  );
  const turnAt = async (position: number): Promise<Turn | undefined> =>
    (await dependencies.store.listTurns(turn.conversationId, position, position + 1))[0];
  return Promise.all(
    calls.map(async (call) => {
      if (call.outcome?.code !== "unknown_function") return call;
      if (call.name === READ_RESULT)
        return { ...call, outcome: await readResult(call.arguments, bytes, turnAt) };
      if (call.name !== READ_FILE) return call;
      return { ...call, outcome: await readFile(call.arguments, bytes, turn, dependencies.files) };
    }),
  );
}
