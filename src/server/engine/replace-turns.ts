// An edit: a new turn takes the place of an earlier one, and of all that followed it.
import { hasEnded } from "../../protocol/wire.js";
import { notFound } from "../base/errors.js";
import { pacer } from "../base/pacer.js";
import type { Catalogs } from "../context/catalogs.js";
import { READ_RESULT } from "../context/cleared-results.js";
import { READ_FILE } from "../context/file-views.js";
import { isShown } from "../context/history.js";
import { BUILT_IN_NAMES, SCRIPT } from "../tools/built-in-tools.js";
import { MOST_REPLACED_CALLS, toReplacedCall } from "../turn/replaced-calls.js";
import { actionsOf, condense, countActions } from "../turn/standing-actions.js";
import type { Store, TurnVersion } from "../turn/store.js";
import type { Call, PastAction, ReplacedCall, Turn } from "../turn/turn.js";

/** The replaced turns are read this many at a time, so memory doesn't grow with the conversation. */
const BATCH = 20;

/** The server's own tools, which only look things up. */
const LOOK_UPS = [...BUILT_IN_NAMES.filter((name) => name !== SCRIPT.name), READ_RESULT, READ_FILE];

export interface ReplaceDependencies {
  store: Pick<Store, "getTurn" | "latestTurn" | "listTurns">;
  catalogs: Catalogs;
}

export interface Replaced {
  /** As they were read. The write fails if one has changed since. */
  versions: TurnVersion[];
  /** What the new turn takes over from them. */
  inherited: Pick<Turn, "position" | "follows" | "window" | "standing" | "replacedCalls">;
}

/** The turn with this id or, if an edit has replaced it, the one that is now in its place or before. */
export async function findEdited(
  conversationId: string,
  turnId: string,
  { store }: ReplaceDependencies,
): Promise<Turn> {
  const named = (await store.getTurn(turnId))?.turn;
  if (named?.conversationId !== conversationId) throw notFound("turn");
  const [current] = await store.listTurns(conversationId, named.position, named.position + 1);
  const found = current ?? (await store.latestTurn(conversationId))?.turn;
  if (!found) throw notFound("conversation");
  return found;
}

/** Reads the turns from `edited` to `latest`. Undefined if the conversation has changed meanwhile. */
export async function readReplaced(
  edited: Turn,
  latest: Turn,
  dependencies: ReplaceDependencies,
): Promise<Replaced | undefined> {
  const versions: TurnVersion[] = [];
  let standing: PastAction[] = [];
  let undoable: ReplacedCall[] = [];
  const pace = pacer();
  for (let from = edited.position; from <= latest.position; from += BATCH) {
    const turns = await dependencies.store.listTurns(edited.conversationId, from, from + BATCH);
    for (const turn of turns) {
      if (!hasEnded(turn.status)) return undefined;
      versions.push({ id: turn.id, revision: turn.revision });
      const wasPassedOn = !isShown(turn) && turn.id !== latest.id;
      const earlier = wasPassedOn ? [] : (turn.standing ?? []);
      const writes = await writesOf(turn, dependencies);
      standing = condense([...standing, ...earlier, ...writes.flatMap(actionsOf)]);
      const own = writes.flatMap((call) => toReplacedCall(call, turn) ?? []);
      undoable = [...undoable, ...(turn.replacedCalls ?? []), ...own].slice(-MOST_REPLACED_CALLS);
      await pace();
    }
  }
  if (versions[0]?.id !== edited.id || versions.at(-1)?.id !== latest.id) return undefined;

  // A turn's summary covers only the turns before it, so this window holds no replaced words.
  const { cut, ...window } = edited.window;
  const { position, follows } = edited;
  return {
    versions,
    inherited: {
      position,
      follows,
      window,
      standing: standing.length > 0 ? standing : undefined,
      replacedCalls: undoable.length > 0 ? undoable : undefined,
    },
  };
}

/**
 * A turn that the vendor refused is left out of the history, so the next one tells what stands.
 * It does so without the details, which may be what was refused.
 */
export function passOnStanding(latest: Turn | undefined): PastAction[] | undefined {
  return latest?.standing && !isShown(latest) ? countActions(latest.standing) : undefined;
}

/** Each call is judged by the functions that its page had. One that is no longer known counts as a write. */
async function writesOf(turn: Turn, { catalogs }: ReplaceDependencies): Promise<Call[]> {
  const found: Call[][] = [];
  let catalog = turn.setup.page;
  for (const { calls, update } of turn.steps) {
    if (calls.length === 0) continue;
    const { functions } = await catalogs.joined(catalog, turn.setup.server);
    const writes = calls.filter(
      ({ name, ask }) =>
        !LOOK_UPS.includes(name) && ask?.kind !== "question" && !functions.get(name)?.readOnly,
    );
    found.push(writes);
    catalog = update?.catalog ?? catalog;
  }
  return found.flat();
}
