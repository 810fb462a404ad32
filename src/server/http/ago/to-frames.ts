import { type Call, openCalls, type Turn } from "../../turn/turn.js";
import type { TurnUpdate } from "../follow-turn.js";
import { MESSAGE_STATUS, PARAGRAPH, toContent, toToolCall, toWholeContent } from "./to-messages.js";

/** The frames of the request that started or resumed a turn. `leased` is the turn as it was then. */
export async function* toFrames(
  leased: Turn,
  updates: AsyncIterable<TurnUpdate>,
  title: string | undefined,
): AsyncGenerator<object, void> {
  yield { message_id: leased.id, thread: { id: leased.conversationId }, status: "IN_PROGRESS" };
  let content = toContent(leased.steps);
  let writing: number | undefined;

  for await (const update of updates) {
    switch (update.type) {
      case "text": {
        const delta = (content && writing !== update.step ? PARAGRAPH : "") + update.text;
        content += delta;
        writing = update.step;
        yield { content: delta };
        break;
      }
      case "discard":
        content = toContent(update.turn.steps.slice(0, update.step));
        writing = undefined;
        yield { full_content: content };
        break;
      case "call":
        if (update.call.runsOn === "server") yield callFrame(update.call);
        break;
      case "end":
        yield* closingFrames(update.turn, leased.steps.length);
        if (title) yield { title };
        break;
      case "lost":
        yield {
          status: "ERROR",
          full_content: (content && content + PARAGRAPH) + update.error.message,
        };
    }
  }
}

function callFrame(call: Call): object {
  return { ...toToolCall(call), tool_call_data: true };
}

function* closingFrames(turn: Turn, from: number): Generator<object> {
  const open = openCalls(turn);
  // The SDK runs every call frame that it sees. If the turn has paused before since `from`,
  // another request resumed it, and these calls are that request's to send.
  const resumedElsewhere = turn.steps
    .slice(from, -1)
    .some(({ calls }) => calls.some(({ runsOn }) => runsOn === "page"));
  if (!resumedElsewhere) yield* open.map(callFrame);
  yield {
    status: MESSAGE_STATUS[turn.status],
    full_content: toWholeContent(turn),
    ...(turn.status === "WAITING" && { waiting_tool_call_ids: open.map(({ id }) => id) }),
  };
}
