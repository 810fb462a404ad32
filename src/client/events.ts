import type { AgentError } from "../protocol/errors.js";
import type { OutcomeStatus } from "../protocol/outcome.js";
import type { UndoView } from "../protocol/undo.js";
import type { Warning } from "../protocol/wire.js";
import type { Invocation, Message, Question } from "./snapshot.js";

export interface FunctionResult {
  invocationId: string;
  functionName: string;
  status: OutcomeStatus;
  result?: unknown;
  error?: string;
}

export interface MessageChunk {
  content: string;
  messageId: string;
  conversationId: string;
}

export interface ClientEvents {
  "function:invoke": Invocation;
  "function:awaiting-approval": Invocation;
  "function:awaiting-answer": Question;
  "function:progress": { invocationId: string; functionName: string; progress: number };
  "function:result": FunctionResult;
  /** An undo that this page asked for has reached some of the calls, and has ended or stopped. */
  "function:undo": { invocationId: string; functionName: string; undo: UndoView };
  /** A function, group, scenario or renderer was added, replaced or removed. */
  "functions:change": undefined;
  "message:chunk": MessageChunk;
  /** A model step was tried again. `content` replaces all the chunks so far. */
  "message:reset": MessageChunk;
  "message:complete": Message;
  "message:error": { error: AgentError };
  /** The user signed out, here or in another tab, or someone else signed in. */
  "user:change": undefined;
  warning: Warning;
}

type Listener = (payload: never) => void;

/** A listener that throws is logged, and disturbs neither the turn nor the other listeners. */
export class Emitter<Events> {
  readonly #entries = new Set<{ event: keyof Events; listener: Listener }>();

  on<Name extends keyof Events>(
    event: Name,
    listener: (payload: Events[Name]) => void,
  ): () => void {
    const entry = { event, listener };
    this.#entries.add(entry);
    return () => void this.#entries.delete(entry);
  }

  off(event: keyof Events, listener: Listener): void {
    for (const entry of this.#entries) {
      if (entry.event === event && entry.listener === listener) this.#entries.delete(entry);
    }
  }

  /** Returns whether anyone listened. */
  emit<Name extends keyof Events>(event: Name, payload: Events[Name]): boolean {
    const entries = [...this.#entries].filter((entry) => entry.event === event);
    for (const { listener } of entries) {
      try {
        listener(payload as never);
      } catch (error) {
        console.error(error);
      }
    }
    return entries.length > 0;
  }

  clear(): void {
    this.#entries.clear();
  }
}
