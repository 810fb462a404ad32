import { childController, unlessAborted } from "../../base/waiting.js";
import {
  checkEdit,
  MOST_REFUSED_EDITS,
  type Proposal,
  stillHolds,
} from "../../functions/check-edit.js";
import { fitOutcome } from "../../functions/fit-outcome.js";
import {
  type CallSite,
  checkCall,
  fromThrow,
  reviewCall,
  runCall,
} from "../../functions/run-call.js";
import { runInOrder } from "../../functions/run-in-order.js";
import { undoInputOf, undoKey } from "../../functions/undo-input.js";
import { validateArguments } from "../../functions/validate-arguments.js";
import { failed, interrupted, type Outcome } from "../../protocol/outcome.js";
import { listTools, type ToolContext } from "../tools/server-tools.js";
import { writeUndoInput } from "../tools/stored-undo-input.js";
import {
  askAgain,
  finishServerCall,
  NOBODY_TO_ASK,
  startServerCall,
} from "../turn/call-transitions.js";
import { approvalOf, type Call, openCalls, waitsForPage } from "../turn/turn.js";
import { keepUndoInput } from "../turn/undo-state.js";
import type { ToolDependencies } from "./dependencies.js";
import type { LeasedTurn } from "./leased-turn.js";

const CHANGED = failed(
  "function_changed",
  "Not run: it changed since its approval. Call it again.",
);
const CHECKS_TIMED_OUT = failed("timeout", "Not run: the checks before it took too long.");

function noLongerAvailable({ name }: Call): Outcome {
  return failed("unknown_function", `Not run: "${name}" is no longer available to this user.`);
}

export function isDueOnServer(call: Call): boolean {
  return call.state !== "finished" && !waitsForPage(call) && call.agentCallId === undefined;
}

/** Where the pipeline finds this user's tools. It refuses a call that needs approval. */
async function callSite(
  leased: LeasedTurn,
  dependencies: ToolDependencies,
): Promise<(call: Call) => CallSite> {
  const { user, conversationId, owner, account } = leased.turn;
  const { files } = dependencies;
  const lists = await listTools(dependencies.toolSources, user);
  const tools = new Map(
    lists.flatMap(({ functions }) => functions.map((fn) => [fn.declaration.name, fn])),
  );
  return (call) => {
    const context: ToolContext = {
      signal: leased.signal,
      invocationId: call.id,
      conversationId,
      user,
      getAttachment: (id) => files.open(owner, id),
    };
    return {
      context,
      saveFile: (blob) => files.saveReturned({ owner, account, conversationId }, blob),
      handlerMs: dependencies.limits.handlerMs,
      find: (name) => tools.get(name),
      names: () => [...tools.keys()],
      validate: validateArguments,
      // A call that wasn't held: its tool has changed since, or was unlisted then.
      approve: async ({ required }) =>
        required
          ? failed("function_changed", `"${call.name}" now needs approval. Call it again.`)
          : undefined,
      onHookError: (error) =>
        dependencies.logger.warn({ tool: call.name, error: error.name }, "a tool's hook threw"),
    };
  };
}

/** Marks the new calls of server tools that a person, or the page's policy, must see first. */
export async function holdServerCalls(
  calls: Call[],
  leased: LeasedTurn,
  dependencies: ToolDependencies,
): Promise<Call[]> {
  if (!calls.some(isDueOnServer)) return calls;
  const siteFor = await callSite(leased, dependencies);
  const { reviews } = leased.turn.page;

  async function hold(call: Call): Promise<Call> {
    const site = siteFor(call);
    const fn = site.find(call.name);
    if (!fn && reviews === "all") return refuse(call, noLongerAvailable(call));
    const isAlwaysAsked = fn?.declaration.requiresApproval === true;
    if (!isAlwaysAsked && !fn?.needsApprovalFor && reviews !== "all") return call;
    if (isAlwaysAsked && reviews === "none") return refuse(call, NOBODY_TO_ASK);
    const checked = await checkCall(call.name, call.arguments, site);
    if ("outcome" in checked) return refuse(call, checked.outcome);
    const review = await reviewCall(checked, site);
    if (!review.required && reviews !== "all") return call;
    if (reviews === "none") return refuse(call, NOBODY_TO_ASK);
    const { parameters } = checked.fn.declaration;
    return {
      ...call,
      state: "waiting",
      ask: { kind: "approval", ...review, parameters, round: 0 },
    };
  }

  function refuse(call: Call, outcome: Outcome): Call {
    return {
      ...call,
      state: "finished",
      outcome: fitOutcome(outcome, dependencies.limits.resultBytes),
    };
  }

  const patience = AbortSignal.timeout(dependencies.limits.handlerMs);
  const held = calls.map((call) =>
    isDueOnServer(call)
      ? unlessAborted(hold(call), patience).catch((error) => refuse(call, fromThrow(error).outcome))
      : call,
  );
  return unlessAborted(Promise.all(held), leased.signal);
}

/** Runs the step's server tools. Each is marked as started first, so that no server runs it again. */
export async function runServerCalls(
  leased: LeasedTurn,
  dependencies: ToolDependencies,
): Promise<void> {
  const siteFor = await callSite(leased, dependencies);
  const isReadOnly = (call: Call): boolean =>
    siteFor(call).find(call.name)?.declaration.readOnly === true;

  await runInOrder(openCalls(leased.turn).filter(isDueOnServer), isReadOnly, async (call) => {
    if (call.state === "pending" || isReadOnly(call))
      await runServerCall(call, leased, dependencies);
    else await leased.write((turn) => finishServerCall(turn, call.id, interrupted()));
  });
}

async function runServerCall(
  call: Call,
  leased: LeasedTurn,
  dependencies: ToolDependencies,
): Promise<void> {
  const { handlerMs, resultBytes } = dependencies.limits;
  // Looked up for each call, since the user may have lost the tool during the one before.
  const current = await unlessAborted(dependencies.forTurn(leased.turn), leased.signal);
  const site = (await callSite(leased, current))(call);
  leased.signal.throwIfAborted();
  if (!site.find(call.name)) {
    await leased.write((turn) => finishServerCall(turn, call.id, noLongerAvailable(call)));
    return;
  }
  /** Set if the approval doesn't cover what would run, and the person must be asked about this. */
  let again: Proposal | undefined;
  /** The write that marks the call as started. */
  let marking: Promise<void> | undefined;
  // The pipeline times only the handler, and a validator or `confirm` may hang too.
  const controller = childController(leased.signal);
  const checking = setTimeout(() => controller.abort(), handlerMs);

  const result = await runCall(call.name, call.arguments, {
    ...site,
    context: { ...site.context, signal: controller.signal },
    async approve(review, args) {
      const approval = approvalOf(call);
      if (!approval) return site.approve(review, args);
      const { required, question, description, edited, answer, refusedEdits = 0 } = approval;
      const edit = answer?.arguments;
      if (edit === undefined && edited === undefined) {
        if (!stillHolds(approval, review)) again = { arguments: args, review, changed: true };
      } else {
        const shown = { arguments: edited ?? args, review: { required, question, description } };
        const chosen = { arguments: edit === undefined ? args : edit, confirm: answer?.confirm };
        const { proposal, mustAsk } = await checkEdit(call.name, shown, chosen, site);
        if (proposal.problems && refusedEdits >= MOST_REFUSED_EDITS)
          return failed("invalid_arguments", proposal.problems.join("; "));
        if (mustAsk) again = proposal;
      }
      if (again) return CHANGED;
      // The review was made just now, so it still holds.
      return edit === undefined ? undefined : { covers: () => true, arguments: edit };
    },
    async begin() {
      clearTimeout(checking);
      marking = leased.write((turn) => startServerCall(turn, call.id));
      await marking;
      return undefined;
    },
  });
  clearTimeout(checking);
  controller.release();
  // The pipeline turns what `begin` throws into an outcome, but a failed write isn't the tool's fault.
  await marking;

  const { outcome } = result;
  if (again && call.state === "pending") {
    const proposal = again;
    await leased.write((turn) => askAgain(turn, call.id, proposal));
    return;
  }
  const final = controller.signal.aborted ? CHECKS_TIMED_OUT : fitOutcome(outcome, resultBytes);
  const input = undoInputOf({ invocationId: call.id, functionName: call.name }, result);
  const ending = input ? { ...final, undoKey: undoKey(input) } : final;
  const stored = input && writeUndoInput(input);
  await leased.write((turn) =>
    finishServerCall(keepUndoInput(turn, call.id, stored), call.id, ending),
  );
}
