import type { AgentError } from "../../protocol/errors.js";
import { conflict } from "../base/errors.js";
import { regenerate } from "../turn/regeneration.js";
import type { Caller, Turn } from "../turn/turn.js";
import type { Change } from "../turn/turn-writer.js";
import { acceptPage } from "./accept-page.js";
import { dependenciesFor, type SharedDependencies } from "./dependencies.js";
import { callerFields } from "./open-turn.js";
import { mendSetup, type RetryInput } from "./retry-turn.js";

function nothingToRegenerate(): AgentError {
  return conflict("nothing_to_regenerate", "The conversation has gone on since this answer.");
}

/** Has a conversation's last answer written again. It is admitted as a new message would be. */
export async function regenerateTurn(
  caller: Caller,
  answered: Turn,
  input: RetryInput,
  shared: SharedDependencies,
): Promise<Change> {
  const dependencies = await dependenciesFor(caller.user, answered, shared);
  const { store, writer, quotas } = dependencies;
  // The write checks this too. Asking first spares the user's rate limit.
  const latest = await store.latestTurn(answered.conversationId);
  if (latest?.turn.id !== answered.id) throw nothingToRegenerate();

  // The model is shown the page as it was. Today's is needed only if that one's catalog is gone.
  const page = input.page ? await acceptPage(caller, input.page, dependencies) : answered.page;
  await quotas.admitTurn(caller);
  const setup = await mendSetup(caller, answered, page, dependencies);
  const fresh = { setup, ...callerFields(caller, dependencies) };
  const transition = (turn: Turn): Turn => regenerate(turn, input.revision, fresh);
  return writer.reopen(answered, transition, nothingToRegenerate);
}
