import type { ErrorBody } from "../../protocol/errors.js";
import { hasEnded } from "../../protocol/wire.js";
import type { Engine } from "../engine/engine.js";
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
  engine: Engine,
  followed: Turn,
  from: number,
  signal: AbortSignal,
): AsyncGenerator<TurnUpdate, void> {
  let step = from;
  let shown = "";
  let { attempt } = followed;
  const told = new Set<string>();

  function* calls(turn: Turn, index: number): Generator<TurnUpdate> {
    for (const call of index < from ? [] : (turn.steps[index]?.calls ?? [])) {
      const finished = call.state === "finished";
      const news = `${call.id} ${finished}`;
      if (told.has(news) || (call.runsOn === "page" && !finished)) continue;
      told.add(news);
      yield { type: "call", step: index, call };
    }
  }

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
    for await (const event of engine.watch(followed, { until: "waiting", signal })) {
      if (event.type === "text") {
        shown += event.text;
        yield { type: "text", step, text: event.text };
        continue;
      }
      yield* catchUp(event.turn);
      if (event.turn.status !== "RUNNING") return yield { type: "end", turn: event.turn };
    }
  } catch {
    // The database is away. These clients take a stream that just stops for a finished answer.
  }
  yield { type: "lost", error: LOST };
}
