import type { CallView } from "../protocol/call-view.js";
import { AgentError } from "../protocol/errors.js";
import type { Outcome } from "../protocol/outcome.js";
import {
  hasEnded,
  type TurnEvent,
  type TurnStatus,
  type WireCall,
  type WireStep,
  type WireTurn,
} from "../protocol/wire.js";
import type { Message, MessagePart } from "./snapshot.js";

/** What this page knows of one turn: the server's word, and over it the calls that run here. */
export class TurnState {
  readonly id: string;
  readonly conversationId: string;
  readonly text: string;
  /** The latest from the server. Its `steps` are only the tail. */
  wire: WireTurn | undefined;
  steps: WireStep[] = [];
  /** What this page says while the server's word is missing or can't be had. */
  #local: { status: "QUEUED" | TurnStatus; error?: AgentError } | undefined;
  readonly #createdAt = new Date().toISOString();
  readonly #views = new Map<string, Partial<CallView>>();
  readonly #parts = new WeakMap<WireCall, MessagePart>();
  readonly #changed: () => void;
  #draft = "";
  #messages: Message[] | undefined;

  constructor(id: string, conversationId: string, text: string, changed: () => void) {
    this.id = id;
    this.conversationId = conversationId;
    this.text = text;
    this.#changed = changed;
  }

  get hasEnded(): boolean {
    return hasEnded(this.wire?.status ?? "");
  }

  get status(): "QUEUED" | TurnStatus {
    return (this.hasEnded ? undefined : this.#local?.status) ?? this.wire?.status ?? "RUNNING";
  }

  get content(): string {
    return [...this.steps.map(({ text }) => text), this.#draft].filter(Boolean).join("\n\n");
  }

  /** How many steps can no longer change. */
  get settledSteps(): number {
    const open = this.steps.at(-1)?.calls.some(({ state }) => state !== "finished");
    return this.steps.length - (open ? 1 : 0);
  }

  /** The user's message and, unless the turn is queued, the assistant's. */
  get messages(): Message[] {
    this.#messages ??= this.#toMessages();
    return this.#messages;
  }

  setLocal(status?: "QUEUED" | TurnStatus, error?: AgentError): void {
    this.#local = status && { status, error };
    this.#touch();
  }

  /** Events may come twice, and from two streams. Those that are out of date change nothing. */
  apply(event: TurnEvent): void {
    if (event.type === "text") {
      const known = this.#draft.length - event.offset;
      if (event.attempt !== this.wire?.attempt || known < 0 || this.hasEnded) return;
      this.#draft += event.text.slice(known);
    } else {
      const { turn } = event;
      if (turn.revision <= (this.wire?.revision ?? -1)) return;
      if (turn.attempt !== this.wire?.attempt || hasEnded(turn.status)) this.#draft = "";
      this.steps = [...this.steps.slice(0, turn.from), ...turn.steps];
      this.wire = turn;
    }
    this.#touch();
  }

  showCall(call: WireCall, change: Partial<CallView>): void {
    this.#views.set(call.id, { ...this.#views.get(call.id), ...change });
    const current = this.steps.at(-1)?.calls.find(({ id }) => id === call.id);
    if (current) this.#parts.delete(current);
    this.#touch();
  }

  #touch(): void {
    this.#messages = undefined;
    this.#changed();
  }

  #toMessages(): Message[] {
    const { id, conversationId, text, status } = this;
    const common = { conversationId, createdAt: this.wire?.createdAt ?? this.#createdAt };
    const user: Message = {
      ...common,
      id: `${id}-user`,
      role: "user",
      content: text,
      status: status === "QUEUED" ? status : "DONE",
      parts: textParts(text),
    };
    if (status === "QUEUED") return [user];

    const error = this.wire?.error ? new AgentError(this.wire.error) : this.#local?.error;
    const parts = this.steps.flatMap((step) => [
      ...textParts(step.text),
      ...step.calls.map((call) => this.#toPart(call)),
    ]);
    return [
      user,
      {
        ...common,
        id,
        role: "assistant",
        content: this.content,
        status: status === "RUNNING" || status === "WAITING" ? "IN_PROGRESS" : status,
        parts: [...parts, ...textParts(this.#draft)],
        ...(status === "ERROR" && { error }),
      },
    ];
  }

  #toPart(call: WireCall): MessagePart {
    const part = this.#parts.get(call) ?? {
      type: "call",
      call: {
        invocationId: call.id,
        functionName: call.name,
        arguments: call.arguments,
        status: call.state === "running" ? "running" : "pending",
        ...(call.outcome && outcomeView(call.id, call.outcome)),
        ...this.#views.get(call.id),
        ...(call.outcome && { status: call.outcome.status }),
      },
    };
    this.#parts.set(call, part);
    return part;
  }
}

function textParts(text: string): MessagePart[] {
  return text ? [{ type: "text", text }] : [];
}

export function outcomeView(id: string, { script, note, ...outcome }: Outcome): Partial<CallView> {
  if (!script) return outcome;
  return {
    ...outcome,
    logs: script.logs,
    calls: script.calls.map((call, index) => ({ ...call, invocationId: `${id}.${index}` })),
    omittedCalls: Object.values(script.omitted ?? {}).reduce((sum, count) => sum + count, 0),
  };
}
