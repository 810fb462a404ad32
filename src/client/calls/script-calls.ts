import type { Json } from "../../base/json.js";
import { toError } from "../../base/to-error.js";
import { childController, pause } from "../../base/waiting.js";
import type { CallView } from "../../functions/call-view.js";
import { fitOutcome } from "../../functions/fit-outcome.js";
import type { Review, Verdict } from "../../functions/run-call.js";
import { undoInputOf } from "../../functions/undo-input.js";
import { validateArguments } from "../../functions/validate-arguments.js";
import { FILES_PER_RESULT, type FilePart } from "../../protocol/files.js";
import { NAVIGATION_FUNCTION } from "../../protocol/limits.js";
import { failed, interrupted, type Outcome, type ScriptReport } from "../../protocol/outcome.js";
import { attachmentGetter, keepResultFiles } from "../files/call-files.js";
import type { ActingTurn } from "../turn/acting-turn.js";
import { resultBytes } from "../turn/call-transitions.js";
import { clearToStart } from "../turn/report-progress.js";
import { scriptOutcome, scriptReport } from "../turn/script-outcome.js";
import {
  addScriptFiles,
  countUndoable,
  markStarting,
  putScriptCall,
} from "../turn/script-transitions.js";
import { loadKeeper } from "../undo/load-keeper.js";
import type { UndoKeeper } from "../undo/undo-store.js";
import { CallApproval, type FinalDecision, toVerdict } from "./call-approval.js";
import { invoke, lookUp } from "./invoke.js";
import { resultEvent } from "./result-event.js";

const MAY_LAG =
  "The page ended without warning, so a few calls after the listed ones may have run too.";

/** The journal is written this often at most, and takes no more than a fifth of the time. */
const RECORD_MS = 20;

/** An answer, and the function's description on the card that it was given for. */
interface Answer {
  decision: FinalDecision | undefined;
  description: string;
}

/** The calls that one running script makes. */
export class ScriptCalls {
  readonly #turn: ActingTurn;
  readonly #scriptId: string;
  readonly #controller: ReturnType<typeof childController>;
  readonly #running = new Set<Promise<Outcome>>();
  /** One for each running call, since Node warns of a leak when many listen to the same signal. */
  readonly #callControllers = new Set<AbortController>();
  /** By function: the last answer. The next question waits for it, since it may cover that call too. */
  readonly #answers = new Map<string, Promise<Answer | undefined>>();
  /** Set from the first call of a function that has an undo. */
  #keeper: UndoKeeper | undefined;
  #count = 0;
  #fileCount = 0;
  #recording: Promise<void> | undefined;
  #hasUnrecorded = false;

  constructor(turn: ActingTurn, scriptId: string) {
    this.#turn = turn;
    this.#scriptId = scriptId;
    this.#controller = childController(turn.workSignal);
    const { signal } = this.#controller;
    signal.addEventListener("abort", () => {
      for (const controller of this.#callControllers) controller.abort(signal.reason);
    });
  }

  make(functionName: string, args: Json): Promise<Outcome> {
    const controller = new AbortController();
    this.#callControllers.add(controller);
    const running = this.#run(functionName, args, controller.signal).finally(() => {
      this.#running.delete(running);
      this.#callControllers.delete(controller);
    });
    this.#running.add(running);
    return running;
  }

  /** Answers the script's `readAttachment`. */
  async readAttachment(id: Json): Promise<Outcome> {
    const { services } = this.#turn;
    try {
      const file = await attachmentGetter(services, this.#controller.signal)(id as string);
      return await (await services.parts.files.loadFor(services)).textOutcome(file);
    } catch (thrown) {
      const { message, code = "file_unreadable" }: Error & { code?: string } = toError(thrown);
      return failed(code, message);
    }
  }

  /** Calls off the calls that outlive the script, so that none starts or stays open after it. */
  async end(logs: string[]): Promise<ScriptReport> {
    this.#controller.abort();
    this.#controller.release();
    await Promise.all(this.#running);
    await this.#recording;
    await this.#keeper?.written();
    return this.#report(logs);
  }

  async #run(functionName: string, args: Json, signal: AbortSignal): Promise<Outcome> {
    const turn = this.#turn;
    const { services } = turn;
    const { turnId, conversationId } = turn.record;
    const scriptId = this.#scriptId;
    const call = { invocationId: `${scriptId}.${this.#count++}`, functionName, arguments: args };
    const invocation = { ...call, conversationId };

    let view: CallView = { ...call, status: "pending" };
    const show = (change: Partial<CallView>): void => {
      view = { ...view, ...change };
      turn.change((record) => putScriptCall(record, scriptId, view));
      if (change.status) this.#keepJournalClose();
    };
    const isReadOnly = (): true | undefined =>
      services.declarations.find(functionName)?.declaration.readOnly || undefined;
    const approval = new CallApproval(services, invocation, {
      signal,
      turnId,
      scriptId,
      find: lookUp(services).find,
      onWaiting: (isWaiting) => show({ status: isWaiting ? "awaiting-approval" : "pending" }),
    });

    show({ readOnly: isReadOnly() });
    let decision: FinalDecision | undefined;
    const asEdited = (): Partial<CallView> =>
      decision?.arguments === undefined ? {} : { arguments: decision.arguments, proposed: args };
    const result = await invoke(services, invocation, {
      signal,
      isInScript: true,
      validate: validateArguments,
      saveFile: (blob) => this.#saveFile(blob),
      approve: async (review, reviewed) => {
        const ask = async (): Promise<FinalDecision | undefined> => {
          decision = await approval.decide(review, reviewed);
          return decision;
        };
        // An answer for the whole script covers the script's own arguments, and never an edit.
        const isEdited = decision?.arguments !== undefined;
        return isEdited ? toVerdict(await ask()) : this.#approve(functionName, review, ask);
      },
      begin: async () => {
        if (functionName === NAVIGATION_FUNCTION)
          await (await turn.load(services.parts.navigation)).letOtherTurnsFinish(turn, signal);
        await this.#prepareForUndo(functionName);
        turn.change((record) => markStarting(record, scriptId, call.invocationId));
        await clearToStart(turn, scriptId, { wasApproved: decision !== undefined });
        await services.lifecycle.staying(signal);
        return undefined;
      },
      onStart: () => show({ status: "running", readOnly: isReadOnly(), ...asEdited() }),
      onProgress: (progress) => show({ progress }),
    });
    const { outcome } = result;
    if (outcome.files || outcome.unsavedFiles)
      turn.change((record) => addScriptFiles(record, scriptId, outcome));
    const undoInput = undoInputOf(call, result);
    if (undoInput && this.#keeper && !turn.holdSignal.aborted) {
      this.#keeper.add(undoInput);
      turn.change((record) => countUndoable(record, scriptId, functionName));
    }
    // Results stay out of the record, which would otherwise grow with the script.
    const { status, code, error, started } = outcome;
    show({ status, code, error, started });
    services.events.emit("function:result", resultEvent(call.invocationId, functionName, outcome));
    if (outcome.files) await keepResultFiles(services);
    return outcome;
  }

  async #prepareForUndo(functionName: string): Promise<void> {
    const { undo, readOnly } =
      this.#turn.services.declarations.find(functionName)?.definition ?? {};
    if (undo && !this.#keeper) {
      // Calls may overlap, so another may have set it meanwhile.
      const keeper = await loadKeeper(this.#turn, this.#scriptId);
      this.#keeper ??= keeper;
    }
    // A call such as a navigation may end the page. A long run of undoable ones doesn't wait.
    if (!undo && !readOnly) await this.#keeper?.written();
  }

  #saveFile(blob: Blob): FilePart {
    if (++this.#fileCount > FILES_PER_RESULT)
      throw new Error(`A script's calls can return ${FILES_PER_RESULT} files at most.`);
    return this.#turn.services.files.hold(blob);
  }

  /** An answer for the whole script covers any arguments, but only the function as it was described. */
  async #approve(
    functionName: string,
    review: Review,
    ask: () => Promise<FinalDecision | undefined>,
  ): Promise<Verdict> {
    const { description } = review;
    const earlier = this.#answers.get(functionName);
    const holdsFor = (answered: string, latest: Review): boolean =>
      latest.description === answered && !latest.onPage?.alwaysAsks;
    const answering = (async (): Promise<Answer> => {
      const last = await earlier;
      const isCovered = last?.decision?.forScript && holdsFor(last.description, review);
      return isCovered ? last : { decision: await ask(), description };
    })();
    this.#answers.set(
      functionName,
      answering.catch(() => undefined),
    );

    const answer = await answering;
    const wasShownThis = answer !== (await earlier);
    if (wasShownThis || !answer.decision?.approved) return toVerdict(answer.decision);
    // An edit was for the call that the person saw, and isn't passed on.
    return { covers: (latest) => holdsFor(description, latest) };
  }

  #report(logs: string[] = []): ScriptReport {
    const script = this.#turn.record.calls[this.#scriptId]?.script;
    return script ? scriptReport(script, logs) : { logs, calls: [] };
  }

  /** For a crash, which gives no `pagehide`, and for other tabs, which can't read this one's outbox. */
  #keepJournalClose(): void {
    const { signal } = this.#controller;
    if (signal.aborted) return;
    this.#hasUnrecorded = true;
    this.#recording ??= (async () => {
      while (this.#hasUnrecorded && !signal.aborted) {
        this.#hasUnrecorded = false;
        const start = performance.now();
        const soFar = scriptOutcome({ ...interrupted(), note: MAY_LAG }, this.#report());
        const fitted = fitOutcome(soFar, resultBytes(this.#turn.record));
        await this.#turn.journal.record(this.#scriptId, fitted);
        await pause(Math.max(RECORD_MS, 4 * (performance.now() - start)), signal);
      }
      this.#recording = undefined;
    })();
  }
}
