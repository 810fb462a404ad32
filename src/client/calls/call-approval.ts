import type { Json } from "../../base/json.js";
import { childController, unlessAborted } from "../../base/waiting.js";
import {
  checkEdit,
  isSameJson,
  isSameReview,
  MOST_REFUSED_EDITS,
  type Proposal,
} from "../../functions/check-edit.js";
import type { CallSite, Review, Verdict } from "../../functions/run-call.js";
import { declined } from "../../protocol/outcome.js";
import type { WireApproval } from "../../protocol/wire.js";
import type { Services } from "../services.js";
import type { Approval, Invocation } from "../snapshot.js";
import { acceptEdit } from "./accept-edit.js";
import { coverTurn, isCovered } from "./covered-turn.js";
import { waitForAnswer } from "./wait-for-answer.js";
import type { Decision } from "./waitlist.js";

export interface ApprovalOptions {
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

/** A person's last word on a call. `arguments` is set if they differ from the model's. */
export interface FinalDecision extends Decision {
  /** What the function said of the arguments that were decided on. */
  review: Review;
}

interface Round {
  decision: Promise<FinalDecision | undefined>;
  withdraw(): void;
}

/** Whether one call may run. An approval holds only for what the person was shown. */
export class CallApproval {
  readonly #services: Services;
  readonly #invocation: Invocation;
  readonly #options: ApprovalOptions;
  #round: Round | undefined;
  /** What the person is being asked about, or has decided on. Undefined until they are asked. */
  #proposal: Proposal | undefined;

  constructor(services: Services, invocation: Invocation, options: ApprovalOptions) {
    this.#services = services;
    this.#invocation = invocation;
    this.#options = options;
  }

  /**
   * Resolves undefined if neither the function nor the app's policy wants a person asked. Asking
   * again gives the same answer, unless the review has changed and the answer wasn't no.
   */
  async decide(
    review: Review,
    args = this.#invocation.arguments,
  ): Promise<FinalDecision | undefined> {
    const last = this.#round;
    if (last) {
      const isOutdated = this.#isOutdatedBy(review, args);
      if (isOutdated) last.withdraw();
      const decision = await last.decision.catch(() => undefined);
      if (decision && (!isOutdated || !decision.approved)) return decision;
    }
    if (!last && isCovered(this.#services, this.#options.turnId, review.onPage))
      return { approved: true, review };
    const controller = childController(this.#options.signal);
    const decision = this.#ask(review, args, controller.signal).finally(controller.release);
    this.#round = { decision, withdraw: () => controller.abort() };
    return decision;
  }

  withdraw(): void {
    this.#round?.withdraw();
  }

  /** A review of the model's arguments says nothing about an edit, which is checked before it runs. */
  #isOutdatedBy(review: Review, args: Json): boolean {
    const proposal = this.#proposal;
    if (!proposal || !isSameJson(proposal.arguments, args)) return false;
    return !isSameReview(proposal.review, review);
  }

  async #ask(review: Review, args: Json, signal: AbortSignal): Promise<FinalDecision | undefined> {
    const { fromServer, find } = this.#options;
    const { invocationId, functionName, conversationId } = this.#invocation;
    const wasShown = this.#proposal !== undefined;
    const policy = async (): Promise<unknown> =>
      this.#services.options.approvalPolicy?.(structuredClone(this.#invocation));
    if (!wasShown && !review.required && !(await policy().catch(() => true))) return undefined;

    let proposal: Proposal = {
      arguments: fromServer?.edited ?? args,
      review,
      changed: wasShown || fromServer?.changed,
      problems: fromServer?.problems,
    };
    let refusedEdits = 0;
    for (;;) {
      const decision = await this.#show(proposal, signal);
      const { arguments: edit, confirm } = decision;
      if (edit === undefined) return this.#conclude(decision, proposal);
      // The server checks its own tools, and the pipeline reports a function that has gone.
      const unchecked = { arguments: edit, review: proposal.review };
      if (!find?.(functionName)) return this.#conclude(decision, unchecked);

      const site = { find, context: { signal, invocationId, conversationId } };
      const checking = checkEdit(functionName, proposal, { arguments: edit, confirm }, site);
      const checked = await unlessAborted(checking, signal);
      proposal = checked.proposal;
      if (!checked.mustAsk) return this.#conclude(decision, proposal);
      if (proposal.problems && ++refusedEdits > MOST_REFUSED_EDITS)
        return this.#conclude(decision, unchecked);
    }
  }

  #conclude(decision: Decision, proposal: Proposal): FinalDecision {
    this.#proposal = proposal;
    const { turnId } = this.#options;
    if (decision.approved && decision.forTurn && proposal.review.onPage && turnId)
      coverTurn(this.#services, turnId);
    const isEdit = decision.approved && this.#isEdited(proposal);
    const edit = isEdit ? proposal.arguments : undefined;
    return { ...decision, arguments: edit, review: proposal.review };
  }

  #isEdited(proposal: Proposal): boolean {
    return !isSameJson(proposal.arguments, this.#invocation.arguments);
  }

  #show(proposal: Proposal, signal: AbortSignal): Promise<Decision> {
    const { approvals, events } = this.#services;
    const { turnId, scriptId, fromServer, find, onWaiting } = this.#options;
    const { review, changed, problems } = proposal;
    const invocation = { ...this.#invocation, arguments: proposal.arguments };
    const approval: Approval = {
      ...invocation,
      question: review.question,
      description: review.description,
      scriptId,
      parameters: (fromServer ?? find?.(invocation.functionName)?.declaration)?.parameters,
      ...(this.#isEdited(proposal) && { proposed: this.#invocation.arguments }),
      ...(review.onPage && { onPage: review.onPage }),
      ...(changed && { changed }),
      ...(problems && { problems }),
    };
    const accept = (decision: Decision): Decision => acceptEdit(decision, approval);
    const answer = waitForAnswer(approvals, approval, { turnId, signal, accept });
    this.#proposal = proposal;
    onWaiting?.(true);
    events.emit("function:awaiting-approval", structuredClone(invocation));
    return answer.finally(() => onWaiting?.(false));
  }
}

/** A decision as the call pipeline takes it. */
export function toVerdict(decision: FinalDecision | undefined): Verdict {
  if (!decision) return undefined;
  if (!decision.approved) return declined(decision.reason);
  const covers = (latest: Review): boolean => isSameReview(decision.review, latest);
  return { covers, arguments: decision.arguments };
}
