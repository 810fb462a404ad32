import type { Json } from "../../base/json.js";
import { childController, unlessAborted } from "../../base/waiting.js";
import { checkEdit, MOST_REFUSED_EDITS } from "../../functions/check-edit.js";
import {
  type CallSite,
  isSameReview,
  type Review,
  type Verdict,
} from "../../functions/run-call.js";
import { declined } from "../../protocol/outcome.js";
import type { WireApproval } from "../../protocol/wire.js";
import type { Services } from "../services.js";
import type { Approval, Invocation } from "../snapshot.js";
import { acceptEdit } from "./accept-edit.js";
import { waitForAnswer } from "./wait-for-answer.js";
import type { Decision } from "./waitlist.js";

export interface QuestionOptions {
  signal: AbortSignal;
  turnId?: string;
  scriptId?: string;
  /** For a server tool's call: how the server asks about it. */
  fromServer?: WireApproval;
  /** For a page's call: its function as it is now. */
  find?: CallSite["find"];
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
  async decide(review: Review): Promise<Decision | undefined> {
    const last = this.#round;
    if (last) {
      const isSame = isSameReview(last.review, review);
      if (!isSame) last.withdraw();
      const decision = await last.decision.catch(() => undefined);
      if (decision && (isSame || !decision.approved)) return decision;
    }
    const controller = childController(this.#options.signal);
    const decision = this.#ask(review, controller.signal).finally(controller.release);
    this.#round = { review, decision, withdraw: () => controller.abort() };
    return decision;
  }

  withdraw(): void {
    this.#round?.withdraw();
  }

  async #ask(review: Review, signal: AbortSignal): Promise<Decision | undefined> {
    const { scriptId, fromServer, find } = this.#options;
    const invocation = this.#invocation;
    const policy = async (): Promise<unknown> =>
      this.#services.options.approvalPolicy?.(structuredClone(invocation));
    if (!review.required && !(await policy().catch(() => true))) return undefined;

    const { question, description } = review;
    const parameters = (fromServer ?? find?.(invocation.functionName)?.declaration)?.parameters;
    const approval = { ...invocation, question, description, scriptId, parameters };
    const { round = 0, problems: serverProblems } = fromServer ?? {};
    const changed = this.#wasShown || (round > 0 && !serverProblems);
    let decision = await this.#show(
      {
        ...approval,
        ...(changed && { changed }),
        ...(serverProblems && { problems: serverProblems }),
      },
      signal,
    );

    for (let refused = 0; refused < MOST_REFUSED_EDITS; refused++) {
      const problems = await this.#problemsWith(decision.arguments, signal);
      if (problems.length === 0) break;
      decision = await this.#show({ ...approval, problems }, signal);
    }
    return decision;
  }

  #show(approval: Approval, signal: AbortSignal): Promise<Decision> {
    const { approvals, events } = this.#services;
    const { turnId, onWaiting } = this.#options;
    const accept = (decision: Decision): Decision => acceptEdit(decision, approval);
    const answer = waitForAnswer(approvals, approval, { turnId, signal, accept });
    this.#wasShown = true;
    onWaiting?.(true);
    events.emit("function:awaiting-approval", structuredClone(this.#invocation));
    return answer.finally(() => onWaiting?.(false));
  }

  /** A server tool's own checks are the server's to make. */
  async #problemsWith(edit: Json | undefined, signal: AbortSignal): Promise<string[]> {
    const { find } = this.#options;
    if (edit === undefined || !find) return [];
    const { invocationId, functionName, conversationId } = this.#invocation;
    const context = { signal, invocationId, conversationId };
    return unlessAborted(checkEdit(functionName, edit, { find, context }), signal);
  }
}

/** A decision on `review`, as the call pipeline takes it. */
export function toVerdict(decision: Decision | undefined, review: Review): Verdict {
  if (!decision) return undefined;
  if (!decision.approved) return declined(decision.reason);
  return { covers: (latest) => isSameReview(review, latest), arguments: decision.arguments };
}
