import { childController } from "../../base/waiting.js";
import { isSameReview, type Review, type Verdict } from "../../functions/run-call.js";
import { declined } from "../../protocol/outcome.js";
import type { Services } from "../services.js";
import type { Invocation } from "../snapshot.js";
import type { Decision } from "./approvals.js";

export interface QuestionOptions {
  signal: AbortSignal;
  turnId?: string;
  scriptId?: string;
  /** Called when the call starts to wait for a person, and again when they have answered. */
  onWaiting?(isWaiting: boolean): void;
}

interface Round {
  review: Review;
  decision: Promise<Decision | undefined>;
  withdraw(): void;
}

/** Whether one call may run. An approval holds only for what the person was shown. */
export class CallQuestion {
  readonly #services: Services;
  readonly #invocation: Invocation;
  readonly #options: QuestionOptions;
  #round: Round | undefined;
  #wasShown = false;

  constructor(services: Services, invocation: Invocation, options: QuestionOptions) {
    this.#services = services;
    this.#invocation = invocation;
    this.#options = options;
  }

  /**
   * Resolves undefined if neither the function nor the app's policy wants a person asked. Asking
   * again gives the same answer, unless the review has changed and the answer wasn't no.
   */
  async decide(review: Review, { isRepeat = false } = {}): Promise<Decision | undefined> {
    const last = this.#round;
    if (last) {
      const isSame = isSameReview(last.review, review);
      if (!isSame) last.withdraw();
      const decision = await last.decision.catch(() => undefined);
      if (decision && (isSame || !decision.approved)) return decision;
    }
    const controller = childController(this.#options.signal);
    const decision = this.#ask(review, isRepeat, controller.signal).finally(controller.release);
    this.#round = { review, decision, withdraw: () => controller.abort() };
    return decision;
  }

  withdraw(): void {
    this.#round?.withdraw();
  }

  async #ask(
    review: Review,
    isRepeat: boolean,
    signal: AbortSignal,
  ): Promise<Decision | undefined> {
    const { options, approvals, events } = this.#services;
    const { turnId, scriptId, onWaiting } = this.#options;
    const invocation = this.#invocation;
    const policy = async (): Promise<unknown> =>
      options.approvalPolicy?.(structuredClone(invocation));
    if (!review.required && !(await policy().catch(() => true))) return undefined;

    const { question, description } = review;
    const changed = isRepeat || this.#wasShown;
    const approval = {
      ...invocation,
      question,
      description,
      scriptId,
      ...(changed && { changed }),
    };
    const answer = approvals.ask(approval, turnId, signal);
    this.#wasShown = true;
    onWaiting?.(true);
    events.emit("function:awaiting-approval", structuredClone(invocation));
    return answer.finally(() => onWaiting?.(false));
  }
}

/** A decision on `review`, as the call pipeline takes it. */
export function toVerdict(decision: Decision | undefined, review: Review): Verdict {
  if (!decision) return undefined;
  if (!decision.approved) return declined(decision.reason);
  return { covers: (latest) => isSameReview(review, latest) };
}
