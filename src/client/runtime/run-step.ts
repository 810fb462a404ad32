import { pause } from "../../base/waiting.js";
import { fitOutcome } from "../../functions/fit-outcome.js";
import { checkCall, type Review, reviewCall } from "../../functions/run-call.js";
import { runInOrder } from "../../functions/run-in-order.js";
import { toError } from "../../protocol/errors.js";
import { DEFAULT_RESULT_BYTES, NAVIGATION_FUNCTION } from "../../protocol/limits.js";
import { failed, notStarted, type Outcome } from "../../protocol/outcome.js";
import type { WireCall } from "../../protocol/wire.js";
import type { Decision } from "../approvals.js";
import { inBrowser, isHidden } from "../page/page-lifecycle.js";
import type { Invocation } from "../snapshot.js";
import { outcomeView } from "../turn-state.js";
import { claimCall, earlierOutcome } from "./call-claim.js";
import { decide, invoke, lookUp, refusalOf, resultEvent } from "./invoke.js";
import type { TurnDriver } from "./turn-driver.js";

/** How long a single-page app's new view gets to register its functions. */
const NEW_VIEW_MS = 1_500;

/** `form.submit()` and `history.back()` announce their navigation only a moment later. */
const LATE_NAVIGATION_MS = 25;

/** Gives each open call of the turn's last step a result or an approval, in the outbox. */
export async function runStep(driver: TurnDriver): Promise<void> {
  await new StepRun(driver).run();
  driver.signal.throwIfAborted();
}

class StepRun {
  readonly #driver: TurnDriver;
  readonly #calls: WireCall[];
  readonly #decisions = new Map<WireCall, Promise<Decision | undefined>>();
  readonly #reached = new Set<WireCall>();
  /** Withdraws the question about a call that was asked early and then failed before its approval. */
  readonly #questions = new Map<WireCall, AbortController>();

  constructor(driver: TurnDriver) {
    const { turn, entry } = driver;
    this.#driver = driver;
    this.#calls = (turn.steps.at(-1)?.calls ?? []).filter(
      ({ id, state, runsOn }) =>
        state === (runsOn === "page" ? "pending" : "awaiting-approval") &&
        !entry.results[id] &&
        !entry.approved.includes(id),
    );
    for (const call of this.#calls) this.#questions.set(call, new AbortController());
    for (const call of turn.steps.at(-1)?.calls ?? []) {
      const saved = entry.results[call.id];
      if (saved) turn.showCall(call, outcomeView(call.id, saved));
    }
  }

  async run(): Promise<void> {
    const { signal } = this.#driver;
    const withdraw = (): void => {
      for (const question of this.#questions.values()) question.abort();
    };
    signal.addEventListener("abort", withdraw);
    await runInOrder(
      this.#calls,
      (call) => this.#isReadOnly(call),
      (call) => this.#runOne(call),
    ).finally(() => signal.removeEventListener("abort", withdraw));
  }

  #isReadOnly(call: WireCall): boolean {
    if (call.runsOn === "server" || call.code !== undefined) return false;
    return this.#driver.services.offer.find(call.name)?.declaration.readOnly === true;
  }

  async #runOne(call: WireCall): Promise<void> {
    const { services, signal, life } = this.#driver;
    const [href, startedAt] = [globalThis.location?.href, performance.now()];
    this.#reached.add(call);
    const outcome = await (call.runsOn === "server" ? this.#review(call) : this.#runHere(call));
    this.#questions.get(call)?.abort();
    if (!outcome || life.aborted) return;
    // A new message has already declined the calls that were waiting for a person.
    await this.#keep(call, this.#driver.entry.results[call.id] ?? outcome);

    if (!inBrowser() || this.#isReadOnly(call)) return;
    if (!isHidden()) await pause(LATE_NAVIGATION_MS, signal);
    const navigated = call.name === NAVIGATION_FUNCTION && outcome.status === "success";
    if (navigated || href !== location.href)
      await services.offer.settle(startedAt, NEW_VIEW_MS, signal);
  }

  /** The outbox comes first, since it is synchronous and the page may be about to go. */
  async #keep(call: WireCall, outcome: Outcome): Promise<void> {
    const { entry, turn, unannounced, journal, save } = this.#driver;
    const fitted = fitOutcome(outcome, turn.wire?.resultBytes ?? DEFAULT_RESULT_BYTES);
    entry.results[call.id] = fitted;
    save();
    turn.showCall(call, outcomeView(call.id, outcome));
    if (call.code === undefined) unannounced.set(call.id, resultEvent(call.id, call.name, outcome));
    await journal.record(call.id, fitted);
  }

  /** A server tool's call, which the page only approves or declines. */
  async #review(call: WireCall): Promise<Outcome | undefined> {
    try {
      const refusal = refusalOf(await this.#decide(call, call.approval as Review));
      if (refusal) return refusal;
      this.#driver.entry.approved.push(call.id);
      this.#driver.save();
      return undefined;
    } catch {
      return notStarted();
    }
  }

  async #runHere(call: WireCall): Promise<Outcome> {
    const driver = this.#driver;
    const mayRepeat = this.#isReadOnly(call);
    const earlier = await earlierOutcome(driver, call, mayRepeat);
    if (earlier) return earlier;
    if (driver.signal.aborted) return notStarted();
    if (call.code !== undefined) return this.#runScript(call);

    const { outcome } = await invoke(driver.services, this.#invocation(call), {
      signal: driver.signal,
      show: (change) => driver.turn.showCall(call, change),
      approve: async (review) => {
        const decision = await this.#decide(call, review);
        if (decision?.approved) await driver.confirm();
        return refusalOf(decision);
      },
      begin: async () => {
        if (!mayRepeat || !this.#isReadOnly(call)) return claimCall(driver, call);
        await driver.services.lifecycle.staying(driver.signal);
        return undefined;
      },
    });
    return outcome;
  }

  async #runScript(call: WireCall): Promise<Outcome> {
    const driver = this.#driver;
    if (!driver.services.offer.catalog.scripts)
      return failed("scripts_off", "This page doesn't run scripts.");
    try {
      const { runScriptCall } = await driver.load(() => import("./run-script-call.js"));
      return await runScriptCall(driver, call);
    } catch (error) {
      return driver.signal.aborted ? notStarted() : failed("load_failed", toError(error).message);
    }
  }

  #decide(call: WireCall, review: Review): Promise<Decision | undefined> {
    const { services, turn, signal } = this.#driver;
    signal.throwIfAborted();
    const ask = (): Promise<Decision | undefined> =>
      decide(services, this.#invocation(call), review, {
        signal: this.#questions.get(call)?.signal ?? signal,
        show: (change) => turn.showCall(call, change),
        onHeld: () => void this.#askAhead(),
      });
    // An early look that found no need to ask doesn't count: the page has changed since.
    const decision = this.#decisions.get(call)?.then((early) => early ?? ask()) ?? ask();
    this.#decisions.set(call, decision);
    return decision;
  }

  /** While one call waits, the person can already answer the later ones. They still run in order. */
  async #askAhead(): Promise<void> {
    const { services, signal, turn } = this.#driver;
    const isAhead = (call: WireCall): boolean =>
      !this.#reached.has(call) && !this.#decisions.has(call);
    const reviewOf = async (call: WireCall): Promise<Review | undefined> => {
      if (call.runsOn === "server") return call.approval;
      if (call.code !== undefined || (await earlierOutcome(this.#driver, call, false)))
        return undefined;
      const checked = await checkCall(call.name, call.arguments, lookUp(services));
      const context = { signal, invocationId: call.id, conversationId: turn.conversationId };
      return "fn" in checked ? reviewCall(checked, { context }) : undefined;
    };
    for (const call of this.#calls.filter(isAhead)) {
      const review = await reviewOf(call).catch(() => undefined);
      if (review && isAhead(call) && !signal.aborted) this.#decide(call, review).catch(() => {});
    }
  }

  #invocation(call: WireCall): Invocation {
    const { conversationId } = this.#driver.turn;
    return {
      invocationId: call.id,
      functionName: call.name,
      arguments: call.arguments,
      conversationId,
    };
  }
}
