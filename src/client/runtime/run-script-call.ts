import type { Json } from "../../base/json.js";
import { childController, pause } from "../../base/waiting.js";
import { fitOutcome } from "../../functions/fit-outcome.js";
import type { Review } from "../../functions/run-call.js";
import type { CallView } from "../../protocol/call-view.js";
import { DEFAULT_RESULT_BYTES } from "../../protocol/limits.js";
import { cancelled, interrupted, type Outcome, type ScriptCall } from "../../protocol/outcome.js";
import type { WireCall } from "../../protocol/wire.js";
import { runScript } from "../../sandbox/run-script.js";
import type { Decision } from "../approvals.js";
import type { Invocation } from "../snapshot.js";
import { claimCall, decide, invoke, refusalOf, resultEvent } from "./index.js";
import type { TurnDriver } from "./turn-driver.js";

/** A running script's card lists only its latest calls. */
const SHOWN_CALLS = 200;

const MAY_LAG = "The page crashed, so a few calls after the listed ones may have run too.";

/** Claims and runs a `script` call, and reports the calls that it made however it ends. */
export async function runScriptCall(driver: TurnDriver, call: WireCall): Promise<Outcome> {
  const { services, life } = driver;
  const { offer, options } = services;
  // Before the claim, so that a reload or a lost connection during this download costs nothing.
  if (!options.workerUrl) await driver.load(() => import("../../sandbox/worker-source.js"));
  const refusal = await claimCall(driver, call);
  if (refusal) return refusal;

  const run = new ScriptRun(driver, call);
  const handOver = (): void => {
    driver.entry.results[call.id] = run.soFar();
  };
  life.addEventListener("abort", handOver);
  driver.turn.showCall(call, { status: "running" });
  const { outcome, logs } = await runScript({
    code: call.code ?? "",
    functions: offer.catalog.functions.map(({ name }) => name),
    call: (name, args) => run.call(name, args),
    signal: driver.signal,
    limits: options.limits,
    workerUrl: options.workerUrl,
  });
  await run.end();
  life.removeEventListener("abort", handOver);
  const stopped =
    driver.signal.aborted && cancelled("stopped", "The script was stopped while it ran.");
  return { ...(stopped || outcome), script: { logs, calls: run.started() } };
}

/** The calls that one script makes. */
class ScriptRun {
  readonly #driver: TurnDriver;
  readonly #script: WireCall;
  readonly #controller: ReturnType<typeof childController>;
  readonly #views: CallView[] = [];
  readonly #running = new Set<Promise<Outcome>>();
  /** By function: the last answer. The next question waits for it, since it may cover that call too. */
  readonly #answers = new Map<string, Promise<Decision | undefined>>();
  #recording: Promise<void> | undefined;
  #unrecorded = false;

  constructor(driver: TurnDriver, script: WireCall) {
    this.#driver = driver;
    this.#script = script;
    this.#controller = childController(driver.signal);
  }

  call(functionName: string, args: Json): Promise<Outcome> {
    const running = this.#run(functionName, args).finally(() => this.#running.delete(running));
    this.#running.add(running);
    return running;
  }

  /** Aborts the calls that outlive the script, so that none starts or stays open after it. */
  async end(): Promise<void> {
    this.#controller.abort();
    this.#controller.release();
    await Promise.all(this.#running);
    await this.#recording;
  }

  started(): ScriptCall[] {
    return this.#views.flatMap(({ functionName, arguments: args, status, error }) =>
      status === "pending" || status === "awaiting-approval"
        ? []
        : {
            functionName,
            arguments: args,
            status: status === "running" ? "unknown" : status,
            error,
          },
    );
  }

  /** The outcome if the page went away now. */
  soFar(): Outcome {
    const outcome = { ...interrupted(), script: { logs: [], calls: this.started() } };
    return fitOutcome(outcome, this.#driver.turn.wire?.resultBytes ?? DEFAULT_RESULT_BYTES);
  }

  async #run(functionName: string, args: Json): Promise<Outcome> {
    const { services, turn } = this.#driver;
    const { signal } = this.#controller;
    const index = this.#views.length;
    const invocationId = `${this.#script.id}.${index}`;
    const invocation = {
      invocationId,
      functionName,
      arguments: args,
      conversationId: turn.conversationId,
    };
    const show = (change: Partial<CallView>): void => {
      this.#views[index] = {
        invocationId,
        functionName,
        arguments: args,
        status: "pending",
        ...this.#views[index],
        ...change,
      };
      const calls = this.#views.slice(-SHOWN_CALLS);
      turn.showCall(this.#script, { calls, omittedCalls: this.#views.length - calls.length });
      if (change.status) this.#record();
    };

    show({});
    const { outcome } = await invoke(services, invocation, {
      signal,
      show,
      approve: (review) => this.#approve(invocation, review, show),
      begin: () => services.lifecycle.staying(signal).then(() => undefined),
    });
    // Results stay out of the views, which live as long as the script and may be thousands.
    show({ status: outcome.status, code: outcome.code, error: outcome.error });
    services.events.emit("function:result", resultEvent(invocationId, functionName, outcome));
    return outcome;
  }

  async #approve(
    invocation: Invocation,
    review: Review,
    show: (change: Partial<CallView>) => void,
  ): Promise<Outcome | undefined> {
    const { services } = this.#driver;
    const options = { signal: this.#controller.signal, scriptId: this.#script.id, show };
    const earlier = this.#answers.get(invocation.functionName);
    const answer = (async (): Promise<Decision | undefined> => {
      const last = await earlier;
      if (last?.forScript) return last;
      const decision = await decide(services, invocation, review, options);
      if (decision?.approved) await this.#driver.confirm();
      return decision;
    })();
    this.#answers.set(invocation.functionName, answer);
    return refusalOf(await answer);
  }

  /** Keeps the journal close behind, for a crash that gives no `pagehide`. */
  #record(): void {
    if (this.#controller.signal.aborted) return;
    this.#unrecorded = true;
    this.#recording ??= (async () => {
      do {
        this.#unrecorded = false;
        const start = performance.now();
        await this.#driver.journal.record(this.#script.id, { ...this.soFar(), note: MAY_LAG });
        await pause(Math.max(20, 4 * (performance.now() - start)), this.#controller.signal);
      } while (this.#unrecorded && !this.#controller.signal.aborted);
      this.#recording = undefined;
    })();
  }
}
