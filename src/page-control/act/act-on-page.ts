import { toError } from "../../base/to-error.js";
import { childController, pause, unlessAborted } from "../../base/waiting.js";
import { notDone } from "../../functions/call-errors.js";
import { noteDeparture } from "../landing/landing.js";
import { lowerChat, stepAside } from "../pointer/chat-aside.js";
import { Pointer } from "../pointer/pointer.js";
import { describeLocation } from "../read/read-page.js";
import { takeSnapshot } from "../read/snapshot.js";
import { watchPageLoad } from "../watch-page-load.js";
import type { ActArguments, ActSettings } from "./action.js";
import { borrowFocus } from "./borrowed-focus.js";
import type { Effect } from "./hands.js";
import { listChanges } from "./list-changes.js";
import { performStep } from "./perform-step.js";
import { isSameStep, planStep, type Step } from "./plan-step.js";
import { bringIntoView } from "./reach.js";
import { reviewedSteps } from "./review-actions.js";
import { findScopes } from "./scopes.js";
import type { SideEffects } from "./side-effects.js";
import { describeStep } from "./wording.js";

export { returnFocus } from "./borrowed-focus.js";
export { reviewActions } from "./review-actions.js";

/** How long an element is marked before it is touched, so that the eye can follow. */
const SHOW_MS = 150;

const VERDICTS: Record<Effect["kind"], string> = {
  done: "Done",
  unclear: "Effect unclear",
  none: "No effect seen",
  needless: "Not needed, as it was so already",
};

const LOADING =
  "The browser then began to load another page. Read the page again, as all refs may be stale. If it is still this one, the answer was a download or is slow to come, so don't repeat the action.";

export interface ActSite extends ActSettings {
  signal: AbortSignal;
  onProgress(percent: number): void;
  /** The user has pressed Stop beside the element. */
  onStop(): void;
  /** An action has begun to load another page. */
  onLeaving(hasSentForm: boolean): void;
}

interface CurrentStep {
  name: string;
  /** Set from its first event on. */
  effects?: SideEffects;
}

/** There is one pointer and one focus, so the calls of a script or of two turns take turns. */
let lastCall: Promise<unknown> = Promise.resolve();

const batches = new WeakMap<ActArguments, Batch>();

/** Which actions of a call were done before it was stopped. */
export function accountFor(params: ActArguments): string | undefined {
  return batches.get(params)?.reportStop();
}

/** Does a call's actions in order. Resolves with the report, or rejects with it if one has failed. */
export function actOnPage(params: ActArguments, site: ActSite): Promise<string> {
  const batch = new Batch(reviewedSteps(params), site);
  batches.set(params, batch);
  const call = lastCall.then(() => batch.run());
  lastCall = call.catch(() => {});
  return call;
}

class Batch {
  readonly #steps: Step[];
  readonly #site: ActSite;
  readonly #running: ReturnType<typeof childController>;
  /** A line for each step that has ended. */
  readonly #lines: string[] = [];
  #current: CurrentStep | undefined;
  #hasBegun = false;
  #hasSentForm = false;

  constructor(steps: Step[], site: ActSite) {
    this.#steps = steps;
    this.#site = site;
    this.#running = childController(site.signal);
  }

  async run(): Promise<string> {
    const { signal } = this.#running;
    signal.throwIfAborted();
    await lowerChat();
    const place = describeLocation();
    const before = takeSnapshot(this.#site.root);
    const changes = (): string[] => {
      const moved = describeLocation() === place ? [] : [`Now on: ${describeLocation()}`];
      const listed = [...moved, ...listChanges(before, takeSnapshot(this.#site.root))];
      return listed.length > 0 ? listed : ["Nothing that shows on the page has changed."];
    };
    const pointer = new Pointer(signal, {
      button: "stop",
      onPress: () => {
        this.#running.abort(new Error("The user stopped it."));
        this.#site.onStop();
      },
    });
    // Unlike `submit`, this also tells of a script's `form.submit()`.
    const onFormData = (): void => {
      this.#hasSentForm = true;
    };
    for (const scope of findScopes())
      scope.addEventListener("formdata", onFormData, { capture: true, signal });
    const forgetDeparture = noteDeparture();
    try {
      const loading = watchPageLoad(signal).then(() => "loading" as const);
      const ending = await unlessAborted(Promise.race([this.#doSteps(pointer), loading]), signal);
      if (ending === "loading") return this.#reportLoad();
      forgetDeparture();
      return [...this.#lines, ...changes()].join("\n");
    } catch (error) {
      forgetDeparture();
      if (signal.aborted) throw new Error(this.reportStop());
      this.#endStep("Failed", toError(error).message);
      const report = [...this.#lines, ...this.#notDoneLines()];
      if (this.#hasBegun) throw new Error([...report, ...changes()].join("\n"));
      throw notDone(report.join("\n"));
    } finally {
      this.#running.abort();
      this.#running.release();
    }
  }

  reportStop(): string {
    if (this.#current?.effects) this.#endStep("Begun, but its effect wasn't seen");
    return ["The call was stopped.", ...this.#lines, ...this.#notDoneLines()].join("\n");
  }

  async #doSteps(pointer: Pointer): Promise<"done" | "loading"> {
    const { signal } = this.#running;
    const { root, onProgress } = this.#site;
    const reportProgress = (): void =>
      onProgress(Math.round((100 * this.#lines.length) / this.#steps.length));
    for (const shown of this.#steps) {
      const { action, ref } = shown.action;
      const current: CurrentStep = { name: ref ? `${action} [ref=${ref}]` : action };
      this.#current = current;
      const { element } = this.#replan(shown);
      if (action !== "scroll") bringIntoView(element);
      stepAside(element, signal);
      pointer.show(element);
      if (!document.hidden) await pause(SHOW_MS, signal);
      signal.throwIfAborted();

      const step = this.#replan(shown);
      current.name = describeStep(step);
      borrowFocus();
      const effect = await performStep(step, {
        root,
        signal,
        onBegin: (effects) => {
          current.effects = effects;
          this.#hasBegun = true;
        },
        onDialogClosed: reportProgress,
      });
      // Safari on iOS gives no sign of a load until the page is gone.
      if (current.effects?.leadsAway && !("navigation" in window)) return "loading";
      this.#endStep(VERDICTS[effect.kind], effect.remark);
      if (this.#lines.length < this.#steps.length) reportProgress();
    }
    return "done";
  }

  /** The step as it is now. Throws if that isn't what was approved. */
  #replan(shown: Step): Step {
    const step = planStep(shown.action, this.#site);
    const needsApproval = [step, ...this.#steps].some(({ asks }) => asks !== "never");
    if (!needsApproval || isSameStep(shown, step)) return step;
    throw new Error("Its element has changed since this call was approved, so it wasn't touched.");
  }

  #endStep(verdict: string, remark = ""): void {
    if (!this.#current) return;
    const { name, effects } = this.#current;
    const number = this.#steps.length > 1 ? `${this.#lines.length + 1}. ` : "";
    const sentences = [`${number}${verdict}: ${name}.`, remark, ...(effects?.notes ?? [])];
    this.#lines.push(sentences.filter(Boolean).join(" "));
    this.#current = undefined;
  }

  #notDoneLines(): string[] {
    const [first, last] = [this.#lines.length + 1, this.#steps.length];
    if (first > last) return [];
    return [
      first === last
        ? `Action ${last} was not done.`
        : `Actions ${first} to ${last} were not done.`,
    ];
  }

  #reportLoad(): string {
    this.#site.onLeaving(this.#hasSentForm);
    if (!this.#hasBegun) throw new Error("The browser was already loading another page.");
    if (this.#current?.effects) this.#endStep(VERDICTS.done);
    return [...this.#lines, LOADING, ...this.#notDoneLines()].join("\n");
  }
}
