// `client.undo()`. A page fetches this when it first undoes a call, or shows one being undone.

import { toError } from "../../base/to-error.js";
import { pause } from "../../base/waiting.js";
import { nameCall, prepareUndo } from "../../functions/run-undo.js";
import { copyParams, type UndoInput, undoKey } from "../../functions/undo-input.js";
import { validateArguments } from "../../functions/validate-arguments.js";
import { AgentError } from "../../protocol/errors.js";
import {
  emptyTally,
  type UndoOptions,
  type UndoOutcome,
  undoFunctionMissing,
  undoInputMissing,
} from "../../protocol/undo.js";
import type { UndoReply, WireCall } from "../../protocol/wire.js";
import type { Services } from "../services.js";
import type { Session } from "../session/session.js";
import { KeptInputs, STORAGE_FAILED } from "./kept-inputs.js";
import { callIn, NO_SUCH_CALL, outcomeOf, viewIn } from "./undo-outcome.js";
import { persistUndo, requestUndo, UndoRun, type UndoSite } from "./undo-run.js";
import { undoScript } from "./undo-script.js";
import { discardUndoInputs } from "./undo-store.js";

/** How often a page asks about an undo that runs elsewhere. */
const POLL_MS = 1_000;

/** The undos that are under way: by the signal that ends a page's visit, and then by call id. */
type UnderWay = WeakMap<AbortSignal, Map<string, Promise<UndoOutcome>>>;
const presses: UnderWay = new WeakMap();
const follows: UnderWay = new WeakMap();

/** Joins the same work if it is under way. */
function once(
  underWay: UnderWay,
  { callId, signal }: UndoSite,
  work: () => Promise<UndoOutcome>,
): Promise<UndoOutcome> {
  const calls = underWay.get(signal) ?? new Map<string, Promise<UndoOutcome>>();
  const outcome = calls.get(callId) ?? work().finally(() => calls.delete(callId));
  underWay.set(signal, calls.set(callId, outcome));
  return outcome;
}

/** Never rejects. A press that joins one under way has no say in stopping it. */
export function undoCall(
  session: Session,
  callId: string,
  signal: AbortSignal,
  options?: UndoOptions,
): Promise<UndoOutcome> {
  const site = { ...siteOf(session, callId, signal), stop: options?.signal };
  return once(presses, site, async () => {
    let state: UndoReply;
    try {
      // One try, so that a press while offline doesn't take effect an hour later.
      state = await requestUndo(site);
    } catch (thrown) {
      const { message: error } = toError(thrown);
      const code = thrown instanceof AgentError ? thrown.code : "stopped";
      return code === "conversation_not_found" ? NO_SUCH_CALL : { status: "error", code, error };
    }
    const outcome = await settle(site, () => act(site, state));
    announce(site, state, outcome);
    return outcome;
  });
}

/** Tells the app's listeners, if the undo has got further than it was `before` the press. */
function announce({ services, callId }: UndoSite, before: UndoReply, { undo }: UndoOutcome): void {
  const functionName = callIn(before, callId)?.name;
  const remaining = viewIn(before, callId)?.remaining ?? 0;
  if (functionName && undo && undo.remaining < remaining)
    services.events.emit("function:undo", { invocationId: callId, functionName, undo });
}

/** Keeps the state of an undo fresh that runs in another tab, or whose page has gone. */
export function followUndo(session: Session, callId: string, signal: AbortSignal): void {
  const site = siteOf(session, callId, signal);
  if (presses.get(site.signal)?.has(site.callId)) return;
  void once(follows, site, () => settle(site, () => persistUndo(site)));
}

function siteOf({ services, otherTabs }: Session, callId: string, signal: AbortSignal): UndoSite {
  return { services, callId, signal, tellOtherTabs: (id) => otherTabs.tellChange(id) };
}

/** Waits until no undo of the call runs anywhere, and says how it stands. */
async function settle(site: UndoSite, begin: () => Promise<UndoReply>): Promise<UndoOutcome> {
  try {
    let reply = await begin();
    while (viewIn(reply, site.callId)?.status === "running") {
      await pause(POLL_MS, site.signal);
      reply = await persistUndo(site);
    }
    return outcomeOf(reply, site.callId);
  } catch (thrown) {
    const error = `The undo was interrupted, and may have taken effect: ${toError(thrown).message}`;
    return { status: "unknown", code: "interrupted", error };
  }
}

async function act(site: UndoSite, state: UndoReply): Promise<UndoReply> {
  const { services, callId } = site;
  const call = callIn(state, callId);
  const view = viewIn(state, callId);
  if (!call || !view || view.status === "running" || view.remaining === 0) return state;
  if (call.runsOn === "server") {
    const reply = await persistUndo(site, { runOnServer: true });
    site.tellOtherTabs(reply.turn.conversationId);
    return reply;
  }

  const reply = await (call.outcome?.script
    ? undoScript(site, state, view)
    : undoPageCall(site, state, call));
  const after = viewIn(reply, callId);
  if (after?.remaining === 0) void discardUndoInputs(services, (kept) => kept.callId === callId);
  return reply;
}

/** Any of the user's devices may be able to do this, so the server's grant is the claim. */
async function undoPageCall(site: UndoSite, state: UndoReply, call: WireCall): Promise<UndoReply> {
  const { services, signal } = site;
  const fn = services.declarations.find(call.name);
  if (!fn?.definition.undo) return { ...state, refusal: undoFunctionMissing(call.name) };
  const kept = await KeptInputs.read(services, call.id);
  const input = kept.inputs.get(0) ?? (await rebuildInput(services, call));
  if (!input) return { ...state, refusal: kept.isUnreadable ? STORAGE_FAILED : undoInputMissing() };
  const undo = await prepareUndo(fn, input);
  if (typeof undo !== "function") return { ...state, refusal: undo };

  const run = new UndoRun(site, state, emptyTally(1));
  const started = { ...run.tally, current: nameCall(input) };
  return run.hold(started, async () => {
    await services.lifecycle.staying(signal);
    // The claim took a request, during which the app may have changed its route.
    const latest = await prepareUndo(services.declarations.find(call.name), input);
    if (typeof latest !== "function") return latest;
    await run.undo(latest, started, call.id);
    return undefined;
  });
}

/** From the server's copy of a call that ran in another browser, if that copy is whole. */
async function rebuildInput(
  { declarations }: Services,
  { id, name, arguments: proposed, outcome }: WireCall,
): Promise<UndoInput | undefined> {
  const args = outcome?.arguments ?? proposed;
  const fn = declarations.find(name);
  const validation = fn && (await validateArguments(fn, args).catch(() => undefined));
  if (!validation || !("params" in validation)) return undefined;
  const input = {
    invocationId: id,
    functionName: name,
    arguments: args,
    params: copyParams(validation.params),
    result: structuredClone(outcome?.result),
  };
  return undoKey(input) === outcome?.undoKey ? input : undefined;
}
