import { setMaxListeners } from "node:events";
import type { JsonObject } from "../../base/json.js";
import { childController, within } from "../../base/waiting.js";
import type { FileRules } from "../../protocol/files.js";
import type { UndoRequest } from "../../protocol/undo.js";
import type { Conversation } from "../../protocol/wire.js";
import { notFound } from "../base/errors.js";
import type { Limits } from "../base/limits.js";
import type { Logger } from "../base/logger.js";
import { withoutRepeats } from "../base/without-repeats.js";
import { Catalogs } from "../context/catalogs.js";
import type { PromptOptions } from "../context/prompt.js";
import { Files } from "../files/files.js";
import { runAgentLoop } from "../loop/agent-loop.js";
import type { DependenciesForTurn } from "../loop/dependencies.js";
import type { LeasedTurn } from "../loop/leased-turn.js";
import type { Meaning } from "../meaning/meaning.js";
import { accountOf, Quotas } from "../quotas/quotas.js";
import { type Meter, Throttle } from "../quotas/throttle.js";
import { Runner } from "../runner/runner.js";
import { Sweeper } from "../runner/sweeper.js";
import { type WatchEvent, type WatchOptions, watchTurn } from "../runner/watch-turn.js";
import type { FindSettings } from "../settings/settings.js";
import { isRegenerable } from "../turn/regeneration.js";
import type { Store, StoredTurn } from "../turn/store.js";
import { isRetryable, resume, type Stop, stop } from "../turn/transitions.js";
import type { Caller, StoredFeedback, Turn } from "../turn/turn.js";
import { type Change, type EndListener, TurnWriter } from "../turn/turn-writer.js";
import { CatalogChecker } from "./catalog-checker.js";
import { checkAnswers } from "./check-answers.js";
import { checkComment, checkTitle } from "./check-text.js";
import { dependenciesFor, type SharedDependencies } from "./dependencies.js";
import { type Report, recordReport } from "./record-report.js";
import { regenerateTurn } from "./regenerate-turn.js";
import { type RetryInput, retryTurn } from "./retry-turn.js";
import { type StartInput, startTurn } from "./start-turn.js";
import { takeUndoRequest, type UndoResult } from "./take-undo-request.js";

export interface EngineOptions extends PromptOptions {
  store: Store;
  limits: Limits;
  logger: Logger;
  findSettings: FindSettings;
  meaning?: Meaning;
  /** Whether `findSettings` can give one user other limits than the next. */
  variesByUser: boolean;
  endListener?: EndListener;
  retentionMs?: number;
  /** Aborts once it is known that the host may freeze this process between requests. */
  staysUp: AbortSignal;
  showReasoning?: boolean;
}

/**
 * The operations that every protocol is made of. Each may be repeated, by any server, and each
 * finds nothing that belongs to someone else.
 */
export class Engine {
  /** For reading and deleting. To store a file, use `filesFor`. */
  readonly files: Pick<Files, "get" | "chunks" | "discard">;
  readonly #dependencies: SharedDependencies;
  readonly #runner: Runner;
  readonly #sweeper: Sweeper;
  readonly #endListener: EndListener | undefined;
  readonly #closing = new AbortController();

  constructor(options: EngineOptions) {
    const { store, limits, logger, retentionMs, staysUp } = options;
    const writer = new TurnWriter(options);
    const catalogs = new Catalogs(options);
    const catalogChecker = new CatalogChecker();
    const quotas = new Quotas({ ...options, logger: withoutRepeats(logger) });
    const throttle = new Throttle(limits);
    const files = new Files({ store, quotas, throttle, limits });
    const shared = { ...options, writer, catalogs, catalogChecker, quotas, throttle, files };
    const forTurn: DependenciesForTurn = async (turn) => ({
      ...(await dependenciesFor(turn.user, turn, shared)),
      instructions: turn.instructions ?? options.instructions,
      forTurn,
    });
    const advance = (leased: LeasedTurn): Promise<void> =>
      runAgentLoop(leased, { forTurn, logger });
    this.files = files;
    this.#dependencies = shared;
    this.#endListener = options.endListener;
    this.#runner = new Runner({ store, writer, limits, advance });
    this.#sweeper = new Sweeper(
      { store, writer, limits, logger, retentionMs, staysUp },
      this.#runner,
    );
    setMaxListeners(0, this.#closing.signal);
  }

  /** Where a caller's uploads go, with their limits and what their model is expected to take. */
  async filesFor({ user }: Caller): Promise<{ files: Files; rules: FileRules }> {
    const { files, limits, model } = await dependenciesFor(user, undefined, this.#dependencies);
    const { fileBytes, filesPerMessage } = limits;
    const modelSees = [...(model.sight?.types ?? [])];
    return { files, rules: { fileBytes, filesPerMessage, modelSees } };
  }

  /** The limits as `forUser` sets them for a caller. */
  async limitsFor({ user }: Caller): Promise<Limits> {
    return (await this.#dependencies.findSettings(user)).limits;
  }

  /** For the work that a protocol does on the event loop for a caller. */
  meter(caller: Caller): Meter {
    return this.#dependencies.throttle.meter(accountOf(caller));
  }

  /** `leased` is false if the turn already existed. */
  async start(caller: Caller, input: StartInput): Promise<Change> {
    return this.#launch(await startTurn(caller, input, this.#dependencies));
  }

  async getTurn(caller: Caller, turnId: string): Promise<Turn> {
    return (await this.#own(caller, turnId)).turn;
  }

  /** Records results, answers, progress and the page's state, and leaves the turn waiting. */
  async record(caller: Caller, turnId: string, report: Report): Promise<Turn> {
    const known = await this.getTurn(caller, turnId);
    return (await recordReport(caller, known, report, (turn) => turn, this.#dependencies)).turn;
  }

  /** Records them and goes on, if the turn now has all that it waited for. `leased` says if it did. */
  async advance(caller: Caller, turnId: string, report: Report): Promise<Change> {
    const known = await this.getTurn(caller, turnId);
    return this.#launch(await recordReport(caller, known, report, resume, this.#dependencies));
  }

  /** Continues a failed turn. `leased` is false unless it stood at the failure that `input` names. */
  async retry(caller: Caller, turnId: string, input: RetryInput): Promise<Change> {
    const turn = await this.getTurn(caller, turnId);
    if (!isRetryable(turn, input.revision)) return { turn, leased: false };
    return this.#launch(await retryTurn(caller, turn, input, this.#dependencies));
  }

  /** Writes the answer again. `leased` is false unless the turn still had the one that `input` names. */
  async regenerate(caller: Caller, turnId: string, input: RetryInput): Promise<Change> {
    const turn = await this.getTurn(caller, turnId);
    if (!isRegenerable(turn, input.revision)) return { turn, leased: false };
    return this.#launch(await regenerateTurn(caller, turn, input, this.#dependencies));
  }

  /** Keeps the text so far and what comes with it. With a `failure`, the turn ends as `ERROR`. */
  async stop(
    caller: Caller,
    turnId: string,
    {
      results,
      answers,
      progress,
      ...how
    }: Pick<Report, "results" | "answers" | "progress"> & Stop = {},
  ): Promise<Turn> {
    const stored = await this.#own(caller, turnId);
    const stopWithDraft = (turn: Turn): Turn => {
      const saved = turn.attempt === stored.turn.attempt ? stored.draft : "";
      return stop(turn, how, this.#runner.draftOf({ turn, draft: saved }));
    };
    // A bad answer is dropped, since it mustn't keep the turn from stopping.
    const valid = Object.fromEntries(checkAnswers(stored.turn, answers).answers);
    const report = { results, answers: valid, progress };
    return (await recordReport(caller, stored.turn, report, stopWithDraft, this.#dependencies))
      .turn;
  }

  /** Replaces what the user thinks of a turn's answer, or with none takes it back. */
  async setFeedback(
    caller: Caller,
    turnId: string,
    given: StoredFeedback | undefined,
  ): Promise<Turn> {
    const feedback = given && { ...given, comment: checkComment(given.comment) };
    const rate = (turn: Turn): Turn =>
      JSON.stringify(turn.feedback) === JSON.stringify(feedback) ? turn : { ...turn, feedback };
    return (await this.#dependencies.writer.change(await this.getTurn(caller, turnId), rate)).turn;
  }

  /** Records how a page's undo of a call goes, runs a server tool's, or only says how it stands. */
  async undo(caller: Caller, turnId: string, request: UndoRequest): Promise<UndoResult> {
    const dependencies = { ...this.#dependencies, signal: this.#closing.signal };
    return takeUndoRequest(caller, await this.getTurn(caller, turnId), request, dependencies);
  }

  /** Stores something of a protocol's own with a turn. */
  async annotate(caller: Caller, turnId: string, extra: JsonObject): Promise<void> {
    await this.#dependencies.writer.change(await this.getTurn(caller, turnId), (turn) => ({
      ...turn,
      extra: { ...turn.extra, ...extra },
    }));
  }

  /** Takes a turn that one of the other operations returned, and so has checked the owner of. */
  async *watch(
    { id, revision, account }: Turn,
    { signal, ...options }: WatchOptions,
  ): AsyncGenerator<WatchEvent, void> {
    const watching = childController(this.#closing.signal);
    if (!watching.signal.aborted) this.#dependencies.throttle.addStream(account, watching);
    signal.addEventListener("abort", () => watching.abort(), { signal: watching.signal });
    if (signal.aborted) watching.abort();
    try {
      yield* watchTurn(
        { id, revision },
        { ...options, signal: watching.signal },
        { writer: this.#dependencies.writer, runner: this.#runner, sweeper: this.#sweeper },
      );
    } finally {
      // Without a reason, each abort would build an exception with a stack.
      watching.abort(null);
      watching.release();
    }
  }

  async renameConversation({ owner }: Caller, id: string, title: string): Promise<Conversation> {
    const { store } = this.#dependencies;
    await store.renameConversation(owner, id, checkTitle(title));
    const renamed = await store.getConversation(owner, id);
    if (!renamed) throw notFound("conversation");
    return renamed;
  }

  async deleteConversation(caller: Caller, conversationId: string): Promise<void> {
    await this.#checkOwner(caller, conversationId);
    this.#announceDeleted(await this.#dependencies.store.deleteConversation(conversationId));
  }

  async deleteOwner(owner: string, tenant?: string): Promise<void> {
    this.#announceDeleted(await this.#dependencies.store.deleteOwner(owner, tenant));
  }

  /** Takes over dead steps and sees them through, ends turns that waited too long, and prunes. */
  async sweep(): Promise<void> {
    await this.#sweeper.sweep().finally(() => this.settled());
  }

  sweepIfDue(): Promise<void> {
    return this.#sweeper.sweepIfDue();
  }

  /** Resolves once the work that is under way now is done. It never rejects. */
  async settled(): Promise<void> {
    await this.#runner.settled();
    await this.#endListener?.settled();
  }

  /** Finishes or hands over the running steps, and then ends every stream. */
  async close(): Promise<void> {
    const deadline = performance.now() + this.#dependencies.limits.shutdownMs;
    await this.#sweeper.close();
    await this.#runner.close();
    await within(Math.max(0, deadline - performance.now()), this.#endListener?.settled());
    // The streams of the steps that just finished get to send their last event.
    await new Promise(setImmediate);
    this.#closing.abort();
  }

  #launch(change: Change): Change {
    if (change.leased) this.#runner.start(change.turn);
    return change;
  }

  #announceDeleted(turnIds: string[]): void {
    for (const id of turnIds) this.#dependencies.writer.publish(id, { type: "hint" });
  }

  async #checkOwner({ owner }: Caller, conversationId: string): Promise<void> {
    if (!(await this.#dependencies.store.getConversation(owner, conversationId)))
      throw notFound("conversation");
  }

  async #own({ owner }: Caller, turnId: string): Promise<StoredTurn> {
    const stored = await this.#dependencies.writer.read(turnId);
    if (stored?.turn.owner !== owner) throw notFound("conversation");
    return stored;
  }
}
