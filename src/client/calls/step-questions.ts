import type { Json } from "../../base/json.js";
import { checkCall, type Review, reviewCall, type Verdict } from "../../functions/run-call.js";
import { validateArguments } from "../../functions/validate-arguments.js";
import { declined, notStarted, type Outcome } from "../../protocol/outcome.js";
import type { QuestionBody } from "../../protocol/questions.js";
import type { WireCall } from "../../protocol/wire.js";
import { attachmentGetter } from "../files/call-files.js";
import type { ActingTurn } from "../turn/acting-turn.js";
import { answerCall, openCalls, updateCall } from "../turn/call-transitions.js";
import { clearToStart } from "../turn/report-progress.js";
import { askQuestion } from "./ask-question.js";
import { CallApproval, toVerdict } from "./call-approval.js";
import { invocationOf, lookUp } from "./invoke.js";

/** How far a step has got with its calls. */
export interface StepCalls {
  /** The page's calls that no page or tab had started when the step began here. */
  readonly untouched: Set<WireCall>;
  /** The calls that have had neither their turn nor an early question. */
  readonly ahead: Set<WireCall>;
}

/** All that a person is asked in one step: to approve calls, and to answer the model's questions. */
export class StepQuestions {
  readonly #turn: ActingTurn;
  readonly #step: StepCalls;
  readonly #approvals = new Map<WireCall, CallApproval>();
  /** Each is shown once, and resolves when it is answered. */
  readonly #questions = new Map<WireCall, Promise<void>>();

  constructor(turn: ActingTurn, step: StepCalls) {
    this.#turn = turn;
    this.#step = step;
  }

  /** Whether one of the page's calls may run. */
  async approve(call: WireCall, review: Review, args: Json): Promise<Verdict> {
    const decision = await this.#approvalOf(call).decide(review, args);
    this.#turn.change((record) => updateCall(record, call.id, { arguments: decision?.arguments }));
    return toVerdict(decision);
  }

  withdraw(call: WireCall): void {
    this.#approvals.get(call)?.withdraw();
  }

  /** A call that the server holds: a question, or a tool's call that the page approves or declines. */
  async answer(call: WireCall): Promise<Outcome | undefined> {
    if (call.question) {
      const asking = this.#askUser(call, call.question);
      void this.#askAhead();
      await asking;
      // The turn may have been stopped elsewhere while the person thought.
      if (openCalls(this.#turn.record).some(({ runsOn }) => runsOn === "page"))
        await clearToStart(this.#turn, call.id, { wasApproved: true }).catch(() => {});
      return undefined;
    }
    try {
      const round = call.approval?.round ?? 0;
      const decision = await this.#approvalOf(call).decide(call.approval as Review);
      if (decision?.approved === false) return declined(decision.reason);
      const edit = decision?.arguments;
      const value = {
        approved: true,
        ...(edit !== undefined && { arguments: edit }),
        ...(decision?.confirm && { confirm: true }),
      };
      this.#turn.change((record) => answerCall(record, call.id, { round, value }));
      return undefined;
    } catch {
      return notStarted();
    }
  }

  #askUser(call: WireCall, body: QuestionBody): Promise<void> {
    const asking = this.#questions.get(call) ?? askQuestion(this.#turn, call.id, body);
    this.#questions.set(call, asking);
    return asking;
  }

  #approvalOf(call: WireCall): CallApproval {
    const turn = this.#turn;
    const approval =
      this.#approvals.get(call) ??
      new CallApproval(turn.services, invocationOf(turn.record, call), {
        signal: turn.workSignal,
        turnId: turn.record.turnId,
        ...(call.runsOn === "server"
          ? { fromServer: call.approval }
          : { find: lookUp(turn.services).find }),
        onWaiting: (isWaiting) => {
          const phase = isWaiting ? "awaiting-approval" : "queued";
          turn.change((record) => updateCall(record, call.id, { phase }));
          if (isWaiting) void this.#askAhead();
        },
      });
    this.#approvals.set(call, approval);
    return approval;
  }

  /** While one call waits, the person can already answer the later ones. They still run in order. */
  async #askAhead(): Promise<void> {
    for (const call of [...this.#step.ahead]) {
      if (call.question && this.#step.ahead.delete(call)) void this.#askUser(call, call.question);
      const review =
        this.#step.ahead.has(call) && (await this.#reviewOf(call).catch(() => undefined));
      if (!review || !this.#step.ahead.delete(call)) continue;
      this.#approvalOf(call)
        .decide(review)
        .catch(() => {});
    }
  }

  async #reviewOf(call: WireCall): Promise<Review | undefined> {
    const { services, workSignal: signal, record } = this.#turn;
    if (call.runsOn === "server") return call.approval;
    if (call.code !== undefined || !this.#step.untouched.has(call)) return undefined;
    const checked = await checkCall(call.name, call.arguments, {
      ...lookUp(services),
      validate: validateArguments,
    });
    const { conversationId } = record;
    const getAttachment = attachmentGetter(services, signal);
    const context = { signal, invocationId: call.id, conversationId, getAttachment };
    return "fn" in checked ? reviewCall(checked, { context }) : undefined;
  }
}
