// One call of a form's function: fill it in, check it, and then submit it or hand it to the person.

import type { JsonObject } from "../../base/json.js";
import { childController, pause } from "../../base/waiting.js";
import { waitUntil } from "../../client/tab/readiness.js";
import type { HandlerContext } from "../../functions/agent-function.js";
import { outcomeUnknown } from "../../functions/call-errors.js";
import type { Submit } from "../landing/judge-landing.js";
import { noteDeparture } from "../landing/landing.js";
import { summarizePage } from "../landing/summarize-page.js";
import { nameOf } from "../read/names.js";
import { watchPageLoad } from "../watch-page-load.js";
import { buttonChoiceOf } from "./button-choice.js";
import { checkAccepted } from "./check-accepted.js";
import { fieldsOf } from "./fields.js";
import { checkForm, type FormValues, fillField, toFormValues } from "./fill-form.js";
import {
  attribute,
  destinationOf,
  member,
  type SubmitButton,
  submitButtonOf,
} from "./form-parts.js";
import { maySubmit, THIS_TAB } from "./may-submit.js";
import { notSubmitted } from "./not-submitted.js";
import { ScriptWork } from "./script-work.js";
import { announce, type Submission, watchSubmissions } from "./submissions.js";

/** A page may enable its button only once its own checks, which may be async, have passed. */
const ENABLING_MS = 1_000;

/** `form.submit()` in a `change` listener begins to load its page only a moment later. */
const LATE_LOAD_MS = 25;

/** For a form whose data has been read, as `form.submit()` does. A script may only have looked at it. */
const LIKELY_LOAD_MS = 1_000;

/** Stands for the result of a call that ends with a page load. */
const LEAVING = Symbol("leaving");

export interface CallHooks {
  /** The form is filled in, and the person is to submit it with this button. */
  onHandOver(button: SubmitButton | undefined): void;
  /** The browser has begun to load the page that answers the form. */
  onLeaving(): void;
}

/** The chat reads `formState`, to say "Submitted" or "Filled in" where it would say "Done". */
interface FormResult {
  formState: "submitted" | "filled_in";
  submitted: boolean;
  note: string;
  [detail: string]: unknown;
}

export class FormCall {
  readonly #form: HTMLFormElement;
  readonly #context: HandlerContext;
  readonly #hooks: CallHooks;
  readonly #running: ReturnType<typeof childController>;
  /** The keys of the values that are yet to be set. */
  #unset: string[] = [];
  /** The button that the model chose, if that isn't the form's first. */
  #otherButton: SubmitButton | undefined;
  #submission: Submission | undefined;
  /** Whether anything has begun to submit the form. `form.submit()` does so with no `submit` event. */
  #wasSetOff = false;

  constructor(form: HTMLFormElement, context: HandlerContext, hooks: CallHooks) {
    this.#form = form;
    this.#context = context;
    this.#hooks = hooks;
    this.#running = childController(context.signal);
  }

  async run(params: JsonObject): Promise<unknown> {
    const { signal } = this.#running;
    const takeBackDeparture = noteDeparture(this.#asSubmit());
    let isLeaving = false;
    try {
      const values = await toFormValues(this.#form, this.#takeButton(params), this.#context);
      watchSubmissions(this.#form, signal, (submission) => {
        this.#submission = submission;
      });
      const onData = (): void => {
        this.#wasSetOff = true;
      };
      member(this.#form, "addEventListener")("formdata", onData, { signal });
      // The call must return as the load begins, or its outcome would be lost with the page.
      const result = await Promise.race([
        watchPageLoad(signal).then(() => LEAVING),
        this.#fillAndFinish(values),
      ]);
      isLeaving = result === LEAVING;
      return isLeaving ? this.#leave() : result;
    } finally {
      if (!isLeaving) takeBackDeparture();
      this.#running.abort();
      this.#running.release();
    }
  }

  #asSubmit(): Submit {
    const { url } = destinationOf(this.#form);
    return {
      callId: this.#context.invocationId,
      toolName: attribute(this.#form, "toolname") ?? "",
      path: URL.canParse(url) ? new URL(url).pathname : undefined,
    };
  }

  /** Notes which button the model chose, and returns the other arguments. */
  #takeButton(params: JsonObject): JsonObject {
    const choice = buttonChoiceOf(this.#form, fieldsOf(this.#form));
    if (!choice) return params;
    const { [choice.key]: label, ...rest } = params;
    this.#otherButton = choice.others.get(String(label));
    if (!this.#otherButton && label !== choice.first)
      throw notSubmitted("Its buttons have changed since this call was made. Check it again.");
    return rest;
  }

  async #fillAndFinish(values: FormValues): Promise<unknown> {
    const form = this.#form;
    const { signal } = this.#running;
    const script = new ScriptWork(form, signal);
    this.#unset = [...values.keys()];
    for (const [key, value] of values) {
      signal.throwIfAborted();
      this.#submission = undefined;
      this.#unset.shift();
      await fillField(form, key, value);
      if (this.#isLoadingPage()) return LEAVING;
    }
    await pause(this.#wasSetOff && !this.#submission ? LIKELY_LOAD_MS : LATE_LOAD_MS, signal);
    signal.throwIfAborted();

    // A form that submits itself at every change has done so with all the values by now.
    if (!this.#submission) {
      const handedOver = await this.#submitOrHandOver(values, script);
      if (handedOver) return handedOver;
    }
    if (this.#isLoadingPage()) return LEAVING;
    if (this.#submission?.response) return this.#submission.response;
    return this.#reportFromPage(script);
  }

  /** Gives a result if the form is left to the person. */
  async #submitOrHandOver(values: FormValues, script: ScriptWork): Promise<FormResult | undefined> {
    const form = this.#form;
    const { signal } = this.#running;
    if (!member(form, "isConnected"))
      throw notSubmitted("The page replaced it while it was being filled in. Call it again.");
    const { wrong, missing, forUser } = checkForm(form, values);
    const isForAgent = maySubmit(form) && !this.#otherButton && forUser.length === 0;
    const problems = isForAgent ? [...wrong, ...missing] : wrong;
    if (problems.length > 0) throw notSubmitted(problems.join(" "));
    announce("toolactivated", attribute(form, "toolname"));
    if (!isForAgent) return this.#handOver([...missing, ...forUser]);

    const isEnabled = (): boolean =>
      !submitButtonOf(form)?.matches(":disabled, [aria-disabled=true]");
    if (!isEnabled()) await waitUntil(isEnabled, ENABLING_MS, signal);
    signal.throwIfAborted();
    if (!isEnabled()) throw notSubmitted("Its submit button is disabled.");
    script.forgetSigns();
    this.#press();
    return undefined;
  }

  /** A click, and not only `requestSubmit`, since pages also listen to the button. */
  #press(): void {
    const form = this.#form;
    const button = submitButtonOf(form);
    let click: Event | undefined;
    const noteClick = (event: Event): void => {
      click = event;
    };
    button?.addEventListener("click", noteClick, { capture: true, signal: this.#running.signal });
    this.#wasSetOff = true;
    if (button) button.click();
    else member(form, "requestSubmit")();

    if (this.#submission || !click || click.defaultPrevented) return;
    // A listener has made a field invalid, or has disabled the button.
    const { missing } = checkForm(form, new Map());
    if (missing.length > 0) throw notSubmitted(missing.join(" "));
  }

  #isLoadingPage(): boolean {
    if (!this.#submission || this.#submission.event.defaultPrevented) return false;
    const { method, target } = destinationOf(this.#form);
    return method !== "dialog" && THIS_TAB.includes(target);
  }

  #leave(): FormResult {
    this.#hooks.onLeaving();
    if (!this.#submission && !this.#wasSetOff) {
      const message = `Another page began to load while the form was being filled in, and you didn't submit it. See "landed-on" in the page's context.`;
      throw outcomeUnknown(message);
    }
    const cause = this.#submission
      ? "The form was submitted, and that loads a page."
      : "The page's own script began to load a page, which is how some forms are submitted.";
    return {
      formState: "submitted",
      submitted: true,
      note: `${cause} That alone doesn't mean it was accepted: see "landed-on" in the page's context. Don't submit it again unless that shows it was refused.`,
      ...(this.#unset.length > 0 && { notFilledInYet: this.#unset }),
    };
  }

  async #reportFromPage(script: ScriptWork): Promise<FormResult> {
    const isFinished = await script.settle();
    const page = summarizePage();
    if (isFinished) checkAccepted(this.#form, script, page);

    const what = this.#submission ? "The form was submitted" : "Its button was pressed";
    let next = "Read the page as it is now to see whether it was accepted.";
    if (!isFinished)
      next =
        "The page is still working on it, so the outcome isn't known yet. Don't submit it again.";
    else if (!script.hasReacted)
      next =
        "No request or change of text was seen, so don't take it as accepted unless the page says so.";
    const note = [`${what}, and no page was loaded.`, ...script.notes, next].join(" ");
    return { formState: "submitted", submitted: true, note, page };
  }

  #handOver(leftForUser: string[]): FormResult {
    const button = this.#otherButton ?? submitButtonOf(this.#form);
    this.#hooks.onHandOver(button);
    const label = button && nameOf(button);
    const isShown = member(this.#form, "getClientRects")().length > 0;
    const steps = [
      ...(isShown ? [] : ["open it, since it is out of sight"]),
      ...(leftForUser.length > 0 ? ["complete what is in leftForUser"] : []),
      "check it",
      label ? `press "${label}"` : "submit it",
    ];
    return {
      formState: "filled_in",
      submitted: false,
      note: `The form is filled in but NOT submitted, and only the user can submit it. Tell them to ${steps.join(", then ")}.`,
      ...(leftForUser.length > 0 && { leftForUser }),
    };
  }
}
