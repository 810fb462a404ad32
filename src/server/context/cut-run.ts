// What the history says where an AG-UI agent's run was cut off. The agent may have acted unseen.
import type { AssistantMessage, ModelMessage } from "../models/model.js";
import type { Turn } from "../turn/turn.js";

const CUT_OFF = "(This run was cut off. It may have taken actions that aren't shown here.)";

const GO_ON = "Go on with my request. Check what has been done already before you repeat anything.";

export function cutOffNote(turn: Turn, number = turn.resumedAt?.length ?? 0): AssistantMessage {
  return {
    role: "assistant",
    id: `${turn.id}-cut${number}`,
    parts: [{ type: "text", text: CUT_OFF }],
    stale: false,
    isCutOff: true,
  };
}

/** The user's retries that came before step `index`. With them a retry is a new run, and no repeat. */
export function retriesBefore(turn: Turn, index: number): ModelMessage[] {
  return (turn.resumedAt ?? []).flatMap((at, number): ModelMessage[] => {
    if (at !== index) return [];
    const parts = [{ type: "text" as const, text: GO_ON }];
    return [
      cutOffNote(turn, number),
      { role: "user", id: `${turn.id}-retry${number}`, context: "", parts },
    ];
  });
}
