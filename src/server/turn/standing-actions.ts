// What the turns that an edit replaces have done to the app. Their words go, but this stays.

import { shorten, wellFormed } from "../../base/text.js";
import { countOmittedCalls } from "../../functions/omitted-calls.js";
import { type Effect, effectOf } from "../../protocol/effect.js";
import type { StandingAction } from "../../protocol/message-actions.js";
import type { Call, PastAction } from "./turn.js";
import { undoOf } from "./undo-state.js";

/** Calls keep their arguments and results up to this size, which fits a small model. The rest are counted. */
const DETAILED_CHARACTERS = 4_000;

/** Enough of a call's arguments or result to name what it was about. */
const DETAIL_CHARACTERS = 300;

/** What a call that isn't read-only has changed, or may have. For a script, what its own calls have. */
export function actionsOf(call: Call): PastAction[] {
  const actions = actionsBeforeUndo(call);
  const undo = undoOf(call);
  if (!undo || undo.status === "available" || undo.status === "failed") return actions;
  const script = call.outcome?.script;
  return actions.flatMap((action) => {
    const { functionName, effect } = action;
    const hasUndo = !script || Object.hasOwn(script.undoable ?? {}, functionName);
    if (effect !== "done" || !hasUndo) return [action];
    const isGone = undo.undone === undo.total && !Object.hasOwn(undo.withoutUndo, functionName);
    // Which calls a partial undo took back isn't kept. The undo's own note has the counts.
    return isGone ? [] : [{ ...action, effect: "possibly-done" }];
  });
}

function actionsBeforeUndo({ name, arguments: args, outcome }: Call): PastAction[] {
  if (!outcome) return [];
  const told = outcome.modelOutput === undefined ? outcome.result : outcome.modelOutput;
  const own = { arguments: detail(outcome.arguments ?? args), result: detail(told) };
  if (name !== "script") return toAction(name, effectOf(outcome), 1, own);

  const { script } = outcome;
  const listed = (script?.calls ?? [])
    .filter(({ readOnly }) => !readOnly)
    .flatMap((call) => {
      // A page that sends no `code` sends no `started` either, so its failed calls may have begun.
      const effect = effectOf({ ...call, started: call.started ?? call.code === undefined });
      return toAction(call.functionName, effect, 1, { arguments: detail(call.arguments) });
    });
  const counted = (script ? countOmittedCalls(script) : [])
    .filter(({ readOnly }) => !readOnly)
    .flatMap(({ functionName, effect, count }) => toAction(functionName, effect, count));
  // An interrupted script may have made calls that nobody has a record of.
  const unrecorded = outcome.status === "unknown" ? toAction(name, "possibly-done", 1, own) : [];
  return [...listed, ...counted, ...unrecorded];
}

function toAction(
  functionName: string,
  effect: Effect,
  count: number,
  details: Pick<PastAction, "arguments" | "result"> = {},
): PastAction[] {
  return effect === "not-done" ? [] : [{ functionName, effect, count, ...details }];
}

function detail(value: unknown): string | undefined {
  if (value === undefined) return undefined;
  const json = JSON.stringify(value);
  const start = wellFormed(shorten(json, DETAIL_CHARACTERS));
  return start.length < json.length ? `${start}…` : start;
}

/** Keeps the list short however much was done, and loses no call from the count. */
export function condense(actions: PastAction[]): PastAction[] {
  const detailed = new Set<PastAction>();
  let characters = 0;
  for (const action of actions.filter((action) => action.arguments !== undefined)) {
    characters += JSON.stringify(action).length;
    if (characters > DETAILED_CHARACTERS) break;
    detailed.add(action);
  }
  return [...detailed, ...countActions(actions.filter((action) => !detailed.has(action)))];
}

/** One entry for each function and effect, without details. */
export function countActions(actions: PastAction[]): StandingAction[] {
  const counts = new Map<string, StandingAction>();
  for (const { functionName, effect, count } of actions) {
    const key = `${effect} ${functionName}`;
    counts.set(key, { functionName, effect, count: count + (counts.get(key)?.count ?? 0) });
  }
  return [...counts.values()];
}
