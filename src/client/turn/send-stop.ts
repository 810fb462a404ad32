import { pause } from "../../base/waiting.js";
import type { AgentError } from "../../protocol/errors.js";
import type { Outcome } from "../../protocol/outcome.js";
import type { TurnRequest } from "../../protocol/wire.js";
import { uploadFilesAtStop } from "../files/call-files.js";
import { type Identity, Transport } from "../http/transport.js";
import type { Services } from "../services.js";
import type { ActingTurn } from "./acting-turn.js";
import { allCalls, shrinkResults } from "./call-transitions.js";
import { isPromised } from "./progress.js";
import type { TurnRecord } from "./turn-record.js";
import { turnRequest } from "./turn-request.js";

/** Signing out waits no longer than this for a stop, which then goes on by itself. */
const SIGN_OUT_MS = 3_000;

/** Ends the turn on the server, with all that this browser knows of what ran and what didn't. */
export async function sendStop(turn: ActingTurn): Promise<void> {
  const { failure } = turn.record;
  const sealed = failure ? undefined : await sealJournal(turn);
  await uploadFilesAtStop(turn);
  for (;;) {
    const body: TurnRequest = {
      ...turnRequest(turn.record),
      sealed,
      failure: failure && { type: failure.type, code: failure.code, message: failure.message },
    };
    try {
      return await turn.persist(() => turn.post("/stop", body, turn.holdSignal), turn.holdSignal);
    } catch (error) {
      // That a call ran matters more than all of its result.
      if ((error as AgentError).statusCode !== 413) throw error;
      if (Object.values(turn.record.results).some(({ script }) => script))
        await turn.services.parts.scripts.load().catch(() => {});
      const before = turn.record;
      turn.change((latest) => shrinkResults(latest, turn.fit));
      if (turn.record === before) throw error;
    }
  }
}

/** Stops a turn in the name of a user whom the page is forgetting. */
export function stopAtSignOut(services: Services, turn: TurnRecord, user: Identity): Promise<void> {
  const stopping = new Transport(services).farewell("/stop", turnRequest(turn), user);
  return Promise.race([stopping, pause(SIGN_OUT_MS)]);
}

/**
 * Closes the journal, so that no tab starts another call of the turn. What it holds then is final:
 * the outcomes that any tab has got, and the only calls that can have started.
 */
async function sealJournal(turn: ActingTurn): Promise<TurnRequest["sealed"]> {
  const records = await turn.journal.seal();
  if (!records) return undefined;

  const entries = Object.entries(records);
  const known = allCalls(turn.record);
  const isNews = (id: string, outcome: Outcome): boolean => {
    if (known.some((call) => call.id === id && call.state === "finished")) return false;
    // A script that waits for a person has told the server more than its record here says.
    return outcome.status !== "unknown" || !isPromised(turn.record, id);
  };
  const finished = entries.flatMap(([id, { outcome }]) =>
    outcome && isNews(id, outcome) ? [[id, outcome] as const] : [],
  );
  turn.change((latest) => ({
    ...latest,
    results: { ...Object.fromEntries(finished), ...latest.results },
  }));
  const started = entries.filter(([, { token }]) => !turn.record.released.includes(token));
  return { journal: turn.journal.id, started: started.map(([id]) => id) };
}
