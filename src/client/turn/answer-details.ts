import { sourcesOf } from "../../protocol/sources.js";
import type { Parts } from "../services.js";
import type { Message, MessagePart } from "../snapshot.js";
import { toCallPart } from "./call-part.js";
import { statusOf, type TurnRecord } from "./turn-record.js";

/** What the server's word adds to a turn's answer. */
export function answerDetails(
  turn: TurnRecord,
  parts: Parts,
): Pick<Message, "parts" | "truncated" | "feedback" | "sources"> {
  const { server } = turn;
  const written = (server?.steps ?? []).flatMap((step) => [
    ...textParts(step.reasoning, "reasoning"),
    ...textParts(step.text),
    ...step.calls.map((call) => toCallPart(turn, call, parts)),
  ]);
  // After a stop or a failure, what was half written will never be finished.
  const preview = statusOf(turn) === "RUNNING" ? turn.preview : undefined;
  return {
    parts: [
      ...written,
      ...textParts(preview?.reasoning, "reasoning"),
      ...textParts(turn.draft),
      ...(preview?.calls.map(({ part }) => part) ?? []),
    ],
    ...(server?.warnings.some(({ code }) => code === "answer_cut") && { truncated: true }),
    ...sourcesOf(server?.steps ?? []),
    ...(server?.feedback && { feedback: server.feedback }),
  };
}

function textParts(text: string | undefined, type: "text" | "reasoning" = "text"): MessagePart[] {
  return text ? [{ type, text }] : [];
}
