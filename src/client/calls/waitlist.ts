import type { Json } from "../../base/json.js";
import type { Approval, Question } from "../snapshot.js";

export interface Decision {
  approved: boolean;
  reason?: string;
  /** Also answers the rest of this function's calls in the same script. */
  forScript?: boolean;
  /** For page actions: also approves the rest of them in the same turn. */
  forTurn?: boolean;
  /** The person's own, in place of the model's. They hold for this call only. */
  arguments?: Json;
  /** The function's question about those arguments is to be shown before they run. */
  confirm?: boolean;
}

export type Approvals = Waitlist<Approval, Decision>;
export type Questions = Waitlist<Question, Json>;

export interface AskOptions<Answer> {
  /** Undefined for a call from outside any turn. */
  turnId: string | undefined;
  signal: AbortSignal;
  /** Gives the answer as it is kept, or throws if it can't be taken. */
  accept(answer: Answer): Answer;
}

interface Waiting<Asked, Answer> extends AskOptions<Answer> {
  asked: Asked;
  resolve(answer: Answer): void;
}

/** The calls that wait for a person, to be approved or to be answered. */
export class Waitlist<Asked extends { invocationId: string }, Answer> {
  /** Oldest first. */
  waiting: readonly Waiting<Asked, Answer>[] = [];
  readonly #changed: () => void;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  add(entry: Waiting<Asked, Answer>): void {
    this.waiting = [...this.waiting, entry];
    this.#changed();
  }

  /** Returns false if the call doesn't wait. If this throws, the call goes on waiting. */
  answer(invocationId: string, answer: Answer): boolean {
    const entry = this.waiting.find(({ asked }) => asked.invocationId === invocationId);
    if (!entry) return false;
    const accepted = entry.accept(answer);
    this.remove(entry);
    entry.resolve(accepted);
    return true;
  }

  remove(entry: Waiting<Asked, Answer>): void {
    this.waiting = this.waiting.filter((other) => other !== entry);
    this.#changed();
  }
}
