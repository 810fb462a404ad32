import type { JsonObject } from "../../base/json.js";
import { countCharacters } from "../../base/text.js";
import type { Locale } from "../../protocol/wire.js";
import { conflict, notFound, refused } from "../base/errors.js";
import { jsonSize } from "../base/json-size.js";
import type { TurnVersion } from "../turn/store.js";
import { startTrace } from "../turn/telemetry.js";
import { end, type Stop, stop } from "../turn/transitions.js";
import { type Caller, messageFiles, type Turn } from "../turn/turn.js";
import type { Change } from "../turn/turn-writer.js";
import { acceptPage, type PageInput } from "./accept-page.js";
import { dependenciesFor, type SharedDependencies } from "./dependencies.js";
import { callerFields, openTurn } from "./open-turn.js";
import { findEdited, passOnStanding, readReplaced } from "./replace-turns.js";

export interface StartInput {
  conversationId: string;
  turnId: string;
  text: string;
  /** Uploaded before. With any, the text may be empty. */
  fileIds?: string[];
  /** Makes the conversation if it doesn't exist. */
  opens?: boolean;
  /** The id of a turn whose message this one is an edit of. It replaces that turn and all later ones. */
  replaces?: string;
  page: PageInput;
  locale?: Locale;
  /** Stores the turn as already stopped, for a stop that overtook its message. */
  stopped?: Stop;
  extra?: JsonObject;
}

/** A new turn that has yet to be given its place in the conversation. */
type Draft = Omit<Turn, "position" | "window">;

/** Adds a turn to a conversation, or returns the one that has this id. It stops a waiting turn. */
export async function startTurn(
  caller: Caller,
  input: StartInput,
  dependencies: SharedDependencies,
): Promise<Change> {
  const { store, writer, quotas } = dependencies;
  /** Made once, however many tries it takes, since making it counts against the caller's rate. */
  let draft: Draft | undefined;
  // A try that loses a race with another request gives nothing, and the next reads the new state.
  for (;;) {
    const latest = (await store.latestTurn(input.conversationId))?.turn;
    if (latest ? latest.owner !== caller.owner : !input.opens) throw notFound("conversation");
    // Read second: if this turn arrives between the two reads, it is found here and not stopped below.
    const existing = await findExisting();
    if (existing) return { turn: existing, leased: false };
    const added =
      latest && input.replaces !== undefined
        ? await replace(input.replaces, latest)
        : await append(latest);
    if (added) return added;
  }

  async function findExisting(): Promise<Turn | undefined> {
    const existing = (await store.getTurn(input.turnId))?.turn;
    if (existing && existing.conversationId !== input.conversationId) throw notFound("turn");
    if (existing && existing.owner !== caller.owner) throw notFound("conversation");
    return existing;
  }

  async function append(latest: Turn | undefined): Promise<Change | undefined> {
    if (latest?.status === "RUNNING")
      throw conflict("turn_running", "The assistant is still answering the last message.");
    draft ??= await draftTurn(caller, input, latest, dependencies);
    if (latest?.status === "WAITING") {
      const { turn } = await writer.change(latest, (current) =>
        current.status === "WAITING" ? end(current, "CANCELED") : current,
      );
      if (turn.status === "RUNNING") return undefined;
    }
    const { cut, ...window } = latest?.window ?? { first: 0, epoch: 0 };
    const position = latest ? latest.position + 1 : 0;
    const standing = passOnStanding(latest);
    return add({ ...draft, position, follows: latest?.id, window, standing });
  }

  async function replace(editedId: string, latest: Turn): Promise<Change | undefined> {
    const edited = await findEdited(input.conversationId, editedId, dependencies);
    // A second copy of this request has just made the edit.
    if (edited.id === input.turnId) return undefined;
    if (edited.id !== editedId)
      throw conflict("message_replaced", "This message has been replaced by another edit.");
    const fileIds = messageFiles(edited).map(({ id }) => id);
    draft ??= await draftTurn(caller, { ...input, fileIds }, latest, dependencies);
    // Only now, so that an edit that is refused stops nothing.
    await writer.change(latest, (current) => end(current, "CANCELED"));
    const replaced = await readReplaced(edited, latest, dependencies);
    return replaced && add({ ...draft, ...replaced.inherited }, replaced.versions);
  }

  async function add(fresh: Turn, replaced?: TurnVersion[]): Promise<Change | undefined> {
    const stopIfAsked = (turn: Turn): Turn => (input.stopped ? stop(turn, input.stopped) : turn);
    const turn = await writer.insert(fresh, stopIfAsked, replaced);
    if (!turn) return undefined;
    const added = [turn.message, turn.preface, turn.extra, turn.standing, turn.replacedCalls];
    await quotas.for(turn).chargeStored(turn.account, jsonSize(added));
    return { turn, leased: !input.stopped };
  }
}

async function draftTurn(
  caller: Caller,
  input: StartInput,
  latest: Turn | undefined,
  shared: SharedDependencies,
): Promise<Draft> {
  const dependencies = await dependenciesFor(caller.user, latest, shared);
  const { quotas, limits } = dependencies;
  const { turnId: id, conversationId, text, fileIds = [] } = input;
  if (!text.trim() && fileIds.length === 0) throw refused("empty_message", "The message is empty.");
  const length = countCharacters(text);
  if (length > limits.messageCharacters) {
    const message = `The message has ${length} characters, and the limit is ${limits.messageCharacters}. Please shorten it.`;
    throw refused("message_too_long", message);
  }

  const files = await dependencies.files.forMessage(
    { owner: caller.owner, conversationId },
    fileIds,
  );
  const page = await acceptPage(caller, input.page, dependencies);
  await quotas.admitTurn(caller);
  const opening = await openTurn({ caller, text, page, locale: input.locale }, dependencies);
  return {
    id,
    conversationId,
    owner: caller.owner,
    ...callerFields(caller, dependencies),
    createdAt: Date.now(),
    revision: 0,
    status: "RUNNING",
    lease: 0,
    attempt: 0,
    takeovers: 0,
    message: [{ type: "text", text }, ...files],
    ...opening,
    page,
    steps: [],
    usage: { inputTokens: 0, cachedInputTokens: 0, outputTokens: 0 },
    extra: input.extra,
    trace: startTrace({ id, conversationId }),
  };
}
