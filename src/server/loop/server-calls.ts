import { unlessAborted } from "../../base/waiting.js";
import { fitOutcome } from "../../functions/fit-outcome.js";
import {
  type CallSite,
  checkCall,
  fromThrow,
  reviewCall,
  runCall,
} from "../../functions/run-call.js";
import { runInOrder } from "../../functions/run-in-order.js";
import { cancelled, failed, interrupted, type Outcome } from "../../protocol/outcome.js";
import type { Services } from "../engine/services.js";
import { listTools, type ToolContext } from "../tools/server-tools.js";
import { finishServerCall, startServerCall } from "../turn/transitions.js";
import { type Call, openCalls, waitsForPage } from "../turn/turn.js";
import type { LeasedTurn } from "./leased-turn.js";

export function isDueOnServer(call: Call): boolean {
  return call.state !== "finished" && !waitsForPage(call);
}

/** Where the pipeline finds this user's tools. A call that was held gets there only if approved. */
async function callSite(run: LeasedTurn, services: Services): Promise<(call: Call) => CallSite> {
  const { user, conversationId } = run.turn;
  const lists = await listTools(services.toolSources, user);
  const tools = new Map(
    lists.flatMap(({ functions }) => functions.map((fn) => [fn.declaration.name, fn])),
  );
  return (call) => {
    const context: ToolContext = {
      signal: run.signal,
      invocationId: call.id,
      conversationId,
      user,
    };
    return {
      context,
      handlerMs: services.limits.handlerMs,
      find: (name) => tools.get(name),
      names: () => [...tools.keys()],
      // The tool may have changed since its call was recorded, or been unlisted then.
      approve: async ({ required }) =>
        required && !call.approval?.required
          ? failed("function_changed", `"${call.name}" now needs approval. Call it again.`)
          : undefined,
      onHookError: (error) =>
        services.logger.warn({ tool: call.name, error: error.name }, "a tool's hook threw"),
    };
  };
}

/** Marks the new calls of server tools that a person, or the page's policy, must see first. */
export async function holdServerCalls(
  calls: Call[],
  run: LeasedTurn,
  services: Services,
): Promise<Call[]> {
  if (!calls.some(isDueOnServer)) return calls;
  const siteFor = await callSite(run, services);
  const { reviews } = run.turn.page;

  async function hold(call: Call): Promise<Call> {
    const site = siteFor(call);
    const { requiresApproval, confirm } = site.find(call.name)?.definition ?? {};
    if (!requiresApproval && !confirm && reviews !== "all") return call;
    if (reviews === "none") {
      return refuse(
        call,
        cancelled(
          "declined",
          "This call needs a person's approval, which this client can't ask for.",
        ),
      );
    }
    const checked = await checkCall(call.name, call.arguments, site);
    if ("outcome" in checked) return refuse(call, checked.outcome);
    return { ...call, state: "awaiting-approval", approval: await reviewCall(checked, site) };
  }

  function refuse(call: Call, outcome: Outcome): Call {
    return {
      ...call,
      state: "finished",
      outcome: fitOutcome(outcome, services.limits.resultBytes),
    };
  }

  const patience = AbortSignal.timeout(services.limits.handlerMs);
  const held = calls.map((call) =>
    isDueOnServer(call)
      ? unlessAborted(hold(call), patience).catch((error) => refuse(call, fromThrow(error).outcome))
      : call,
  );
  return unlessAborted(Promise.all(held), run.signal);
}

/** Runs the step's server tools. Each is marked as started first, so that no server runs it again. */
export async function runServerCalls(run: LeasedTurn, services: Services): Promise<void> {
  const siteFor = await callSite(run, services);
  const isReadOnly = (call: Call): boolean =>
    siteFor(call).find(call.name)?.declaration.readOnly === true;

  await runInOrder(openCalls(run.turn).filter(isDueOnServer), isReadOnly, async (call) => {
    let outcome = interrupted();
    if (call.state === "pending" || isReadOnly(call)) {
      await run.write((turn) => startServerCall(turn, call.id));
      outcome = fitOutcome(
        (await runCall(call.name, call.arguments, siteFor(call))).outcome,
        services.limits.resultBytes,
      );
    }
    await run.write((turn) => finishServerCall(turn, call.id, outcome));
  });
}
