import { childController, pause } from "../../base/waiting.js";
import { type CallResult, checkCall, type Review, reviewCall } from "../../functions/run-call.js";
import { runInOrder } from "../../functions/run-in-order.js";
import { undoInputOf, undoKey } from "../../functions/undo-input.js";
import { NAVIGATION_FUNCTION } from "../../protocol/limits.js";
import { declined, interrupted, notStarted, type Outcome } from "../../protocol/outcome.js";
import type { QuestionBody } from "../../protocol/questions.js";
import type { WireCall } from "../../protocol/wire.js";
import { attachmentGetter, keepResultFiles } from "../files/call-files.js";
import type { Invocation } from "../snapshot.js";
import { inBrowser, isHidden } from "../tab/page-lifecycle.js";
import type { ActingTurn } from "../turn/acting-turn.js";
import {
  answerCall,
  finishCall,
  openCalls,
  startCall,
  updateCall,
} from "../turn/call-transitions.js";
import { clearToStart, keepReporting } from "../turn/report-progress.js";
import { loadKeeper } from "../undo/load-keeper.js";
import type { UndoKeeper } from "../undo/undo-store.js";
import { askQuestion } from "./ask-question.js";
import { CallQuestion, toVerdict } from "./call-question.js";
import { type JournalRecords, mayHaveStarted, passGate, readJournal } from "./claim-call.js";
import { invoke, lookUp } from "./invoke.js";
import { runScriptCall } from "./run-script-call.js";

/** `form.submit()` and `history.back()` announce their navigation only a moment later. */
const LATE_NAVIGATION_MS = 25;

/** Gives each open call of the turn a result or an answer. After a stop, the rest end as not run. */
export async function runStep(turn: ActingTurn): Promise<void> {
  const calls = openCalls(turn.record);
  const step = childController(turn.workSignal);
  try {
    const records = await readJournal(turn);
    keepReporting(turn, step.signal);
    await new StepRun(turn, calls, records).run();
  } finally {
    step.abort();
    step.release();
  }
}

class StepRun {
  readonly #turn: ActingTurn;
  readonly #calls: WireCall[];
  readonly #records: JournalRecords;
  /** The page's calls that no page or tab had started when the step began here. */
  readonly #untouched: Set<WireCall>;
  /** The calls that have had neither their turn nor an early question. */
  readonly #ahead: Set<WireCall>;
  readonly #questions = new Map<WireCall, CallQuestion>();
  /** The model's own questions, each shown once. */
  readonly #asking = new Map<WireCall, Promise<void>>();
  readonly #keepers = new Map<WireCall, UndoKeeper | undefined>();

  constructor(turn: ActingTurn, calls: WireCall[], records: JournalRecords) {
    this.#turn = turn;
    this.#calls = calls;
    this.#records = records;
    this.#untouched = new Set(calls.filter((call) => !mayHaveStarted(turn, call, records)));
    this.#ahead = new Set(calls);
  }

  run(): Promise<void> {
    for (const { id } of this.#untouched)
      this.#turn.change((record) => updateCall(record, id, { phase: "queued" }));
    return runInOrder(
      this.#calls,
      (call) => this.#isReadOnly(call),
      (call) => this.#runOne(call),
    );
  }

  async #runOne(call: WireCall): Promise<void> {
    const turn = this.#turn;
    const before = { href: globalThis.location?.href, at: performance.now() };
    this.#ahead.delete(call);
    const outcome = await (call.runsOn === "server" ? this.#answer(call) : this.#runHere(call));
    // It may have been asked about early, and then failed before it came to the approval.
    this.#questions.get(call)?.withdraw();
    if (!outcome || turn.holdSignal.aborted) return;

    // The outbox comes first, since it is written at once and the page may be about to go.
    turn.change((record) => finishCall(record, call.id, outcome));
    const result = turn.record.results[call.id];
    if (result) await turn.journal.record(call.id, result);
    await this.#keepers.get(call)?.written();
    if (result?.files) await keepResultFiles(turn.services);

    if (!inBrowser() || this.#isReadOnly(call)) return;
    if (!isHidden()) await pause(LATE_NAVIGATION_MS, turn.workSignal);
    const hasNavigated = call.name === NAVIGATION_FUNCTION && outcome.status === "success";
    if (hasNavigated || before.href !== location.href)
      await turn.services.readiness.newView(before.at, turn.workSignal);
  }

  async #runHere(call: WireCall): Promise<Outcome> {
    const turn = this.#turn;
    const recorded = this.#records?.[call.id]?.outcome;
    if (recorded) return recorded;
    const isRepeatable = this.#isReadOnly(call);
    if (!this.#untouched.has(call) && !isRepeatable) return interrupted();
    if (turn.workSignal.aborted) return notStarted();
    if (call.code !== undefined) return runScriptCall(turn, call);

    let wasApproved = false;
    const result = await invoke(turn.services, this.#invocation(call), {
      signal: turn.workSignal,
      approve: async (review) => {
        const decision = await this.#question(call).decide(review);
        wasApproved = decision !== undefined;
        turn.change((record) => updateCall(record, call.id, { arguments: decision?.arguments }));
        return toVerdict(decision, review);
      },
      begin: async () => {
        if (turn.services.declarations.find(call.name)?.definition.undo)
          this.#keepers.set(call, await loadKeeper(turn, call.id));
        // The function may have been replaced by one that writes while the call waited.
        return passGate(turn, call, { wasApproved, repeatable: this.#isReadOnly(call) });
      },
      saveFile: (blob) => turn.services.files.hold(blob),
      onStart: () => turn.change((record) => startCall(record, call.id)),
      onProgress: (progress) => turn.change((record) => updateCall(record, call.id, { progress })),
    });
    return this.#keepForUndo(call, result);
  }

  #keepForUndo(call: WireCall, result: CallResult): Outcome {
    const input = undoInputOf(this.#invocation(call), result);
    if (!input || this.#turn.holdSignal.aborted) return result.outcome;
    this.#keepers.get(call)?.add(input);
    return { ...result.outcome, undoKey: undoKey(input) };
  }

  /** A call that the server holds: a question, or a tool's call that the page approves or declines. */
  async #answer(call: WireCall): Promise<Outcome | undefined> {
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
      const decision = await this.#question(call).decide(call.approval as Review);
      if (decision?.approved === false) return declined(decision.reason);
      const edit = decision?.arguments;
      const value = { approved: true, ...(edit !== undefined && { arguments: edit }) };
      this.#turn.change((record) => answerCall(record, call.id, { round, value }));
      return undefined;
    } catch {
      return notStarted();
    }
  }

  #askUser(call: WireCall, body: QuestionBody): Promise<void> {
    const asking = this.#asking.get(call) ?? askQuestion(this.#turn, call.id, body);
    this.#asking.set(call, asking);
    return asking;
  }

  #question(call: WireCall): CallQuestion {
    const turn = this.#turn;
    const question =
      this.#questions.get(call) ??
      new CallQuestion(turn.services, this.#invocation(call), {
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
    this.#questions.set(call, question);
    return question;
  }

  /** While one call waits, the person can already answer the later ones. They still run in order. */
  async #askAhead(): Promise<void> {
    for (const call of [...this.#ahead]) {
      if (call.question && this.#ahead.delete(call)) void this.#askUser(call, call.question);
      const review = this.#ahead.has(call) && (await this.#reviewOf(call).catch(() => undefined));
      if (!review || !this.#ahead.delete(call)) continue;
      this.#question(call)
        .decide(review)
        .catch(() => {});
    }
  }

  async #reviewOf(call: WireCall): Promise<Review | undefined> {
    const { services, workSignal: signal, record } = this.#turn;
    if (call.runsOn === "server") return call.approval;
    if (call.code !== undefined || !this.#untouched.has(call)) return undefined;
    const checked = await checkCall(call.name, call.arguments, lookUp(services));
    const { conversationId } = record;
    const getAttachment = attachmentGetter(services, signal);
    const context = { signal, invocationId: call.id, conversationId, getAttachment };
    return "fn" in checked ? reviewCall(checked, { context }) : undefined;
  }

  #isReadOnly(call: WireCall): boolean {
    if (call.runsOn === "server" || call.code !== undefined) return false;
    return this.#turn.services.declarations.find(call.name)?.declaration.readOnly === true;
  }

  #invocation(call: WireCall): Invocation {
    return {
      invocationId: call.id,
      functionName: call.name,
      arguments: call.arguments,
      conversationId: this.#turn.record.conversationId,
    };
  }
}
