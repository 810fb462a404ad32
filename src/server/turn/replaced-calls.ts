// The calls that could still be undone when an edit replaced their turns. Each undo is claimed and
// recorded on the replaced turn, as ever. The edited message has a copy, which pages are shown.

import { isObject, type JsonObject } from "../../base/json.js";
import type { StandingAction, UndoableCall } from "../../protocol/message-actions.js";
import { actionsOf, countActions } from "./standing-actions.js";
import type { Call, ReplacedCall, Turn } from "./turn.js";
import { undoOf } from "./undo-state.js";

/** An edited message keeps this many, the latest. */
export const MOST_REPLACED_CALLS = 100;

/** Enough of a call's arguments to tell it from the others. */
const ARGUMENT_CHARACTERS = 500;

/** Undefined unless some of the call is left to undo. */
export function toReplacedCall(call: Call, { revision }: Turn): ReplacedCall | undefined {
  const undo = undoOf(call);
  if (!undo || undo.remaining === 0) return undefined;
  const stands = countActions(actionsOf(call));
  return {
    invocationId: call.id,
    functionName: call.name,
    arguments: shortArguments(call),
    undo,
    revision,
    stoodAtEdit: stands,
    stands,
  };
}

function shortArguments({ arguments: proposed, outcome }: Call): JsonObject {
  const args = outcome?.arguments ?? proposed;
  if (outcome?.script || !isObject(args)) return {};
  let room = ARGUMENT_CHARACTERS;
  const fitting = Object.entries(args).filter((entry) => {
    const { length } = JSON.stringify(entry);
    if (length > room) return false;
    room -= length;
    return true;
  });
  return Object.fromEntries(fitting);
}

/** Brings the edited turn's copy of a call up to date with `revision` of the call's own turn. */
export function copyUndo(edited: Turn, call: Call, revision: number): Turn {
  const { replacedCalls = [] } = edited;
  const index = replacedCalls.findIndex(({ invocationId }) => invocationId === call.id);
  const [known, undo] = [replacedCalls[index], undoOf(call)];
  if (!known || !undo || known.revision >= revision) return edited;
  const copy = { ...known, undo, revision, stands: countActions(actionsOf(call)) };
  return { ...edited, replacedCalls: replacedCalls.with(index, copy) };
}

/** What stands of the turns that an edit replaced, after the undos since. */
export function standingNow({ standing, replacedCalls = [] }: Turn): StandingAction[] | undefined {
  if (!standing) return undefined;
  const changes = replacedCalls.flatMap(({ stoodAtEdit, stands }) => [
    ...stoodAtEdit.map((action) => ({ ...action, count: -action.count })),
    ...stands,
  ]);
  return countActions([...standing, ...changes]).filter(({ count }) => count > 0);
}

export function undoableCalls({ replacedCalls }: Turn): UndoableCall[] | undefined {
  return replacedCalls?.map(({ revision, stoodAtEdit, stands, ...call }) => call);
}
