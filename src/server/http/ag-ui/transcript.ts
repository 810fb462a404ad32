import { type Call, type Step, stepText, type Turn } from "../../turn/turn.js";
import type { Message } from "./run-input.js";

/** Each step is one assistant message. Like a call's id, its id names the turn. */
export function messageId(turn: Turn, step: number): string {
  return `${turn.id}_step${step}`;
}

export function toResult({ id, outcome }: Call): {
  id: string;
  toolCallId: string;
  content: string;
} {
  const value = outcome?.status === "success" ? (outcome.result ?? "") : outcome;
  const content = typeof value === "string" ? value : JSON.stringify(value);
  return { id: `${id}-result`, toolCallId: id, content };
}

/** What a client holds of a turn. It decides only what that client is sent again. */
export class Transcript {
  /** The first step that it doesn't hold in full. */
  readonly from: number;
  /** Whether it holds a part of that step, from a run that was cut. */
  readonly hasFragment: boolean;
  /** Its messages, without that part. */
  readonly messages: Message[];

  constructor(turn: Turn, messages: Message[]) {
    const byId = new Map(messages.map((message) => [message.id, message]));
    const answered = new Set(messages.map(({ toolCallId }) => toolCallId));
    const holds = (step: Step, index: number): boolean => {
      if (step.calls.some(({ id, runsOn }) => runsOn === "page" && answered.has(id))) return true;
      const message = byId.get(messageId(turn, index));
      return (
        message !== undefined &&
        (message.content ?? "") === stepText(step) &&
        step.calls.every(({ id, runsOn }) => runsOn === "page" || answered.has(id))
      );
    };
    this.from = turn.steps.findLastIndex(holds) + 1;

    const results = turn.steps[this.from]?.calls.map((call) => toResult(call).id) ?? [];
    const fragment = new Set([messageId(turn, this.from), ...results]);
    this.messages = messages.filter(({ id }) => !fragment.has(id));
    this.hasFragment = this.messages.length < messages.length;
  }

  /** Its messages once it has also been sent the steps before `step`. */
  before(step: number, turn: Turn): object[] {
    const sent = turn.steps.slice(this.from, step).flatMap((each, offset) => [
      {
        id: messageId(turn, this.from + offset),
        role: "assistant",
        content: stepText(each),
        toolCalls: each.calls.map(({ id, name, arguments: args }) => ({
          id,
          type: "function",
          function: { name, arguments: JSON.stringify(args) },
        })),
      },
      ...each.calls.map((call) => ({ role: "tool", ...toResult(call) })),
    ]);
    return [...this.messages, ...sent];
  }
}
