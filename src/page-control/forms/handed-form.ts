import { toError } from "../../base/to-error.js";
import { pause } from "../../base/waiting.js";
import { noteDeparture } from "../landing/landing.js";
import { closeChatOver } from "../pointer/chat-aside.js";
import { attribute, member, type SubmitButton } from "./form-parts.js";
import { announce, type Submission, watchSubmissions } from "./submissions.js";

/** They stand in for WebMCP's pseudo-classes, which only a browser can provide. */
const FORM_MARK = "data-tool-form-active";
const BUTTON_MARK = "data-tool-submit-active";

/** How long a script that takes the submit over may need to load a page for it. */
const SCRIPT_MS = 5_000;

/** With no specificity, so that any rule of the page's wins. */
const STYLES = `
  :where([${FORM_MARK}]) { outline: 2px dashed #6d7cff; outline-offset: 6px }
  :where([${BUTTON_MARK}]) { outline: 3px solid #6d7cff; outline-offset: 2px }`;

/** A form that the agent has filled in and left for the person to submit. */
export class HandedForm {
  /** For the model: how it stands now. */
  status = "You filled it in. The user hasn't submitted it yet.";
  /** What the page gave to `respondWith` when the person submitted it. */
  response: unknown;
  readonly #waiting = new AbortController();

  constructor(form: HTMLFormElement, button: SubmitButton | undefined) {
    const { signal } = this.#waiting;
    const name = attribute(form, "toolname");
    show(form, button, signal);
    watchSubmissions(form, signal, (submission) => void this.#onSubmit(submission));
    const onReset = (): void => {
      this.#settle("You filled it in, and then it was reset without being submitted.");
      announce("toolcancel", name);
    };
    member(form, "addEventListener")("reset", onReset, { signal });
  }

  /** The form has left the page, or is being filled in anew. */
  end(): void {
    this.#settle("You filled it in, and then it left the page without being submitted.");
  }

  #settle(status: string): void {
    if (!this.#waiting.signal.aborted) this.status = status;
    this.#waiting.abort();
  }

  async #onSubmit(submission: Submission): Promise<void> {
    this.#settle("You filled it in, and the user has since submitted it.");
    const takeBackDeparture = noteDeparture();
    // The page's own listeners come after this one.
    await pause(0);
    if (submission.event.defaultPrevented) setTimeout(takeBackDeparture, SCRIPT_MS);
    this.response = await submission.response?.catch((error) => ({
      error: toError(error).message,
    }));
  }
}

/** It doesn't move the focus to the form. On the button, the next key that the person types could submit. */
function show(form: HTMLFormElement, button: SubmitButton | undefined, signal: AbortSignal): void {
  const root = member(form, "getRootNode")() as Document | ShadowRoot;
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLES);
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  const mark = (isOn: boolean): void => {
    member(form, "toggleAttribute")(FORM_MARK, isOn);
    button?.toggleAttribute(BUTTON_MARK, isOn);
  };
  mark(true);
  signal.addEventListener("abort", () => {
    mark(false);
    root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet);
  });

  member(form, "closest")("details")?.toggleAttribute("open", true);
  member(form, "scrollIntoView")({ block: "nearest", behavior: "instant" });
  closeChatOver(form);
}
