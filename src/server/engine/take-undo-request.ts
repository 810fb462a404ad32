import { randomId } from "../../base/random-id.js";
import { pause } from "../../base/waiting.js";
import { nameCall, prepareUndo, runUndo } from "../../functions/run-undo.js";
import {
  emptyTally,
  endCurrent,
  type UndoOutcome,
  type UndoReport,
  type UndoRequest,
  undoInputMissing,
} from "../../protocol/undo.js";
import { UnavailableError } from "../base/errors.js";
import { jsonSize } from "../base/json-size.js";
import { listTools, type ToolContext } from "../tools/server-tools.js";
import { readUndoInput } from "../tools/stored-undo-input.js";
import { copyUndo } from "../turn/replaced-calls.js";
import type { Call, Caller, Turn } from "../turn/turn.js";
import { endSilentUndo, findCall, keepUndoInput, reportUndo, undoOf } from "../turn/undo-state.js";
import { dependenciesFor, type SharedDependencies } from "./dependencies.js";

/** How often an ending is written while the database is away, so that a blip doesn't lose it. */
const WRITE_TRIES = 20;

export interface UndoDependencies extends SharedDependencies {
  /** Aborts when the server closes. */
  signal: AbortSignal;
}

export interface UndoResult {
  turn: Turn;
  refusal?: UndoOutcome;
  /** If an edit has replaced `turn`: the turn of the edited message, which now shows the call. */
  edited?: Turn;
}

/** Records what a page says of its own undo, or runs a server tool's. It may be repeated. */
export async function takeUndoRequest(
  caller: Caller,
  known: Turn,
  { callId, report, runOnServer }: UndoRequest,
  dependencies: UndoDependencies,
): Promise<UndoResult> {
  const { writer, quotas, limits } = dependencies;
  const before = findCall(known, callId);
  const { turn } = await writer.change(known, (latest) => {
    const now = Date.now();
    const isPages = report && before?.runsOn === "page";
    const reported = isPages ? reportUndo(latest, callId, report, now) : latest;
    return endSilentUndo(reported, callId, now - limits.leaseMs);
  });
  const call = findCall(turn, callId);
  // A report replaces the last, so only its growth counts.
  const growth = jsonSize(call?.undo) - jsonSize(before?.undo);
  await quotas.for(turn).chargeStored(turn.account, growth);

  const isToRun = runOnServer && call?.runsOn === "server" && undoOf(call)?.status === "available";
  const result = isToRun ? await undoServerCall(caller, turn, call, dependencies) : { turn };
  return { ...result, edited: await copyToEdited(result.turn, callId, dependencies) };
}

/**
 * Copies the state of a replaced call's undo to the edited message, which may have been replaced in
 * its turn. Every request does so, which makes up for one that ended between its two writes.
 */
async function copyToEdited(
  turn: Turn,
  callId: string,
  { store, writer }: UndoDependencies,
): Promise<Turn | undefined> {
  const call = findCall(turn, callId);
  if (!call) return undefined;
  let edited: Turn | undefined;
  for (;;) {
    // Read after the write, since an edit that comes later takes the copy along by itself.
    const replacedBy = (await store.getTurn((edited ?? turn).id))?.replacedBy;
    const next = replacedBy === undefined ? undefined : await store.getTurn(replacedBy);
    if (!next) return edited;
    const change = await writer.change(next.turn, (latest) =>
      copyUndo(latest, call, turn.revision),
    );
    edited = change.turn;
  }
}

async function undoServerCall(
  { user }: Caller,
  known: Turn,
  call: Call,
  dependencies: UndoDependencies,
): Promise<UndoResult> {
  const { writer, signal } = dependencies;
  if (!call.undoInput) return { turn: known, refusal: undoInputMissing() };
  const input = readUndoInput(call.undoInput);
  // The user of this request, who may have lost the tool since the call.
  const { toolSources, limits } = await dependenciesFor(user, known, dependencies);
  const tools = (await listTools(toolSources, user)).flatMap(({ functions }) => functions);
  const tool = tools.findLast(({ declaration }) => declaration.name === call.name);
  const undo = await prepareUndo(tool, input);
  if (typeof undo !== "function") return { turn: known, refusal: undo };
  if (signal.aborted) throw new UnavailableError("shutting_down");

  let turn = known;
  let report: UndoReport = {
    run: 1,
    token: randomId(),
    sequence: 0,
    isRunning: true,
    tally: { ...emptyTally(1), current: nameCall(input) },
  };
  async function write(): Promise<void> {
    const next = { ...report, sequence: report.sequence + 1 };
    report = next;
    const change = await writer.change(turn, (latest) =>
      keepUndoInput(reportUndo(latest, call.id, next, Date.now()), call.id, undefined),
    );
    turn = change.turn;
  }

  await write();
  if (findCall(turn, call.id)?.undo?.token !== report.token) return { turn };

  const context: ToolContext = {
    signal,
    invocationId: call.id,
    conversationId: turn.conversationId,
    user,
    getAttachment: (id) => dependencies.files.open(turn.owner, id),
  };
  const heartbeat = setInterval(() => write().catch(() => {}), limits.leaseMs / 3);
  const ending = await runUndo(undo, context, limits.handlerMs);
  clearInterval(heartbeat);

  report = { ...report, isRunning: false, tally: endCurrent(report.tally, ending) };
  for (let tries = 1; ; tries++) {
    try {
      await write();
      return { turn };
    } catch (error) {
      if (!(error instanceof UnavailableError) || signal.aborted || tries === WRITE_TRIES)
        throw error;
      await pause(500, signal);
    }
  }
}
