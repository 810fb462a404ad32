import { childController, pause, unlessAborted } from "../../base/waiting.js";
import type { CallResult } from "../../functions/run-call.js";
import { runInOrder } from "../../functions/run-in-order.js";
import { undoInputOf, undoKey } from "../../functions/undo-input.js";
import { NAVIGATION_FUNCTION } from "../../protocol/limits.js";
import { failed, interrupted, notStarted, type Outcome } from "../../protocol/outcome.js";
import type { WireCall } from "../../protocol/wire.js";
import { keepResultFiles } from "../files/call-files.js";
import { awaitNewView } from "../tab/new-view.js";
import { inBrowser, isHidden } from "../tab/page-lifecycle.js";
import type { ActingTurn } from "../turn/acting-turn.js";
import { finishCall, openCalls, startCall, updateCall } from "../turn/call-transitions.js";
import { keepReporting } from "../turn/report-progress.js";
import { loadKeeper } from "../undo/load-keeper.js";
import type { UndoKeeper } from "../undo/undo-store.js";
import { type JournalRecords, mayHaveStarted, passGate, readJournal } from "./claim-call.js";
import { invocationOf, invoke } from "./invoke.js";
import type { StepCalls, StepQuestions } from "./step-questions.js";
import { validateOnDemand } from "./validate-on-demand.js";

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

class StepRun implements StepCalls {
  readonly untouched: Set<WireCall>;
  readonly ahead: Set<WireCall>;
  readonly #turn: ActingTurn;
  readonly #calls: WireCall[];
  readonly #records: JournalRecords;
  /** Set from the first call that a person may have to be asked about. */
  #questions: StepQuestions | undefined;
  readonly #keepers = new Map<WireCall, UndoKeeper | undefined>();

  constructor(turn: ActingTurn, calls: WireCall[], records: JournalRecords) {
    this.#turn = turn;
    this.#calls = calls;
    this.#records = records;
    this.untouched = new Set(calls.filter((call) => !mayHaveStarted(turn, call, records)));
    this.ahead = new Set(calls);
  }

  run(): Promise<void> {
    for (const { id } of this.untouched)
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
    this.ahead.delete(call);
    const outcome = await (call.runsOn === "server" ? this.#answer(call) : this.#runHere(call));
    // It may have been asked about early, and then failed before it came to the approval.
    this.#questions?.withdraw(call);
    if (!outcome || turn.holdSignal.aborted) return;

    // The outbox comes first, since it is written at once and the page may be about to go.
    turn.change((record) => finishCall(record, call.id, outcome, turn.fit));
    const result = turn.record.results[call.id];
    if (result) await turn.journal.record(call.id, result);
    await this.#keepers.get(call)?.written();
    if (result?.files) await keepResultFiles(turn.services);

    if (!inBrowser() || this.#isReadOnly(call)) return;
    if (!isHidden()) await pause(LATE_NAVIGATION_MS, turn.workSignal);
    // The call may have said that other functions are coming, as a form does of its next page's.
    await unlessAborted(turn.services.declarations.expected, turn.workSignal).catch(() => {});
    const hasNavigated = call.name === NAVIGATION_FUNCTION && outcome.status === "success";
    if (hasNavigated || before.href !== location.href)
      await awaitNewView(turn.services.declarations, before.at, turn.workSignal);
  }

  async #runHere(call: WireCall): Promise<Outcome> {
    const turn = this.#turn;
    const recorded = this.#records?.[call.id]?.outcome;
    if (recorded) return recorded;
    const isRepeatable = this.#isReadOnly(call);
    if (!this.untouched.has(call) && !isRepeatable) return interrupted();
    if (turn.workSignal.aborted) return notStarted();
    if (call.code !== undefined) return this.#runScript(call);

    let wasApproved = false;
    let hasStarted = false;
    const result = await invoke(turn.services, invocationOf(turn.record, call), {
      signal: turn.workSignal,
      validate: validateOnDemand(turn),
      approve: async (review, args) => {
        const mayAsk = review.required || turn.services.options.approvalPolicy || this.#questions;
        if (!mayAsk) return undefined;
        const verdict = await (await this.#loadQuestions()).approve(call, review, args);
        wasApproved = verdict !== undefined;
        return verdict;
      },
      begin: async () => {
        if (call.name === NAVIGATION_FUNCTION)
          await (await turn.load(turn.services.parts.navigation)).letOtherTurnsFinish(turn);
        if (turn.services.declarations.find(call.name)?.definition.undo)
          this.#keepers.set(call, await loadKeeper(turn, call.id));
        // The function may have been replaced by one that writes while the call waited.
        return passGate(turn, call, { wasApproved, repeatable: this.#isReadOnly(call) });
      },
      saveFile: (blob) => turn.services.files.hold(blob),
      onStart: () => {
        hasStarted = true;
        turn.change((record) => startCall(record, call.id));
      },
      onProgress: (progress) => turn.change((record) => updateCall(record, call.id, { progress })),
    });
    // A page that is leaving has cut a request of the call's. Nothing is recorded if that page does
    // go, so the next one runs the call.
    if (result.outcome.code === "interrupted" && (!hasStarted || this.#isReadOnly(call)))
      await turn.services.lifecycle.staying(turn.workSignal).catch(() => {});
    return this.#keepForUndo(call, result);
  }

  #keepForUndo(call: WireCall, result: CallResult): Outcome {
    const input = undoInputOf(invocationOf(this.#turn.record, call), result);
    if (!input || this.#turn.holdSignal.aborted) return result.outcome;
    this.#keepers.get(call)?.add(input);
    return { ...result.outcome, undoKey: undoKey(input) };
  }

  async #runScript(call: WireCall): Promise<Outcome> {
    const turn = this.#turn;
    const { declarations, options, parts } = turn.services;
    if (!declarations.catalog.scripts)
      return failed("scripts_off", "This page doesn't run scripts.");
    return Promise.all([
      turn.load(parts.scripts),
      !options.workerUrl && turn.load(parts.workerSource),
    ]).then(
      ([{ runScriptCall }]) => runScriptCall(turn, call),
      ({ code, message }) => (turn.workSignal.aborted ? notStarted() : failed(code, message)),
    );
  }

  /** A call that the server holds. If nobody can be asked about it, the turn fails, and it never runs. */
  async #answer(call: WireCall): Promise<Outcome | undefined> {
    try {
      return await (await this.#loadQuestions()).answer(call);
    } catch (error) {
      if (!this.#turn.workSignal.aborted) throw error;
      return call.question ? undefined : notStarted();
    }
  }

  async #loadQuestions(): Promise<StepQuestions> {
    const { StepQuestions } = await this.#turn.load(this.#turn.services.parts.asking);
    this.#questions ??= new StepQuestions(this.#turn, this);
    return this.#questions;
  }

  #isReadOnly(call: WireCall): boolean {
    if (call.runsOn === "server" || call.code !== undefined) return false;
    return this.#turn.services.declarations.find(call.name)?.declaration.readOnly === true;
  }
}
