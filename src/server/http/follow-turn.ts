import type { ErrorBody } from "../../protocol/errors.js";
import { hasEnded } from "../../protocol/wire.js";
import type { WatchEvent } from "../runner/watch-turn.js";
import { type Call, stepText, type Turn } from "../turn/turn.js";

export type TurnUpdate =
  | { type: "text"; step: number; text: string }
  /** The text of `step` so far is void. `turn` holds the steps before it. */
  | { type: "discard"; step: number; turn: Turn }
  /** A server's call has begun, or any call has its result. The page's open calls come with `end`. */
  | { type: "call"; step: number; call: Call }
  /** The turn has ended, or waits for its page. */
  | { type: "end"; turn: Turn }
  /** It can't be followed any further, though it may go on. */
  | { type: "lost"; error: ErrorBody };

const LOST: ErrorBody = {
  type: "api_error",
  code: "stream_interrupted",
  message: "The answer was interrupted. Please reload the conversation.",
};

/**
 * A turn from step `from` on, for protocols whose clients append what they are sent and can't take
 * a snapshot. The last update is always `end` or `lost`.
 */
export async function* followTurn(
  events: AsyncIterable<WatchEvent>,
  followed: Turn,
  from: number,
): AsyncGenerator<TurnUpdate, void> {
  /** The step that is being written, and the text of it that the client has been sent. */
  let step = from;
  let shown = "";
  let { attempt } = followed;
  /** Each call is announced at most twice: when it begins, and when it has finished. */
  const announced = new Set<string>();

  function* calls(turn: Turn, index: number): Generator<TurnUpdate> {
    if (index < from) return;
    for (const call of turn.steps[index]?.calls ?? []) {
      const finished = call.state === "finished";
      const news = `${call.id} ${finished}`;
      if (announced.has(news) || (call.runsOn === "page" && !finished)) continue;
      announced.add(news);
      yield { type: "call", step: index, call };
    }
  }

  /** Brings the client from what it has been sent to the turn as it is now stored. */
  function* catchUp(turn: Turn): Generator<TurnUpdate> {
    yield* calls(turn, step - 1);
    for (const text of turn.steps.slice(step).map(stepText)) {
      const continues = text.startsWith(shown);
      if (!continues) yield { type: "discard", step, turn };
      const rest = continues ? text.slice(shown.length) : text;
      if (rest) yield { type: "text", step, text: rest };
      shown = "";
      yield* calls(turn, step++);
    }
    if (shown && (turn.attempt !== attempt || hasEnded(turn.status))) {
      shown = "";
      yield { type: "discard", step, turn };
    }
    attempt = turn.attempt;
  }

  try {
    for await (const event of events) {
      if (event.type === "text") {
        shown += event.text;
        yield { type: "text", step, text: event.text };
        continue;
      }
      if (event.type !== "turn") continue;
      yield* catchUp(event.turn);
      if (event.turn.status !== "RUNNING") return yield { type: "end", turn: event.turn };
    }
  } catch {
    // The database is away. These clients would take a stream that just stops for a finished
    // answer, so it has to end with an error.
  }
  yield { type: "lost", error: LOST };
}
