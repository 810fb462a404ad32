import { member } from "./form-parts.js";

/** A `submit` event of a form that the agent filled in. */
export interface Submission {
  event: SubmitEvent;
  /** What the page gave to `respondWith`. */
  response?: Promise<unknown>;
}

/**
 * Until `signal` aborts, gives the form's `submit` events WebMCP's `agentInvoked` and `respondWith`.
 * `onSubmit` runs before the page's own listeners, so it can't yet see what they do.
 */
export function watchSubmissions(
  form: HTMLFormElement,
  signal: AbortSignal,
  onSubmit: (submission: Submission) => void,
): void {
  function listener(event: Event): void {
    if (event.target !== form) return;
    const submission: Submission = { event: event as SubmitEvent };
    function respondWith(response: unknown): void {
      if (!event.defaultPrevented || event.eventPhase === Event.NONE) {
        const message = "Call respondWith() during the submit event, after preventDefault().";
        throw new DOMException(message, "InvalidStateError");
      }
      submission.response = Promise.resolve(response);
    }
    Object.defineProperties(event, {
      agentInvoked: { value: true, configurable: true },
      respondWith: { value: respondWith, configurable: true },
    });
    onSubmit(submission);
  }

  // The event doesn't leave a shadow root.
  const root = member(form, "getRootNode")();
  (root === document ? window : root).addEventListener("submit", listener, {
    signal,
    capture: true,
  });
}

/** WebMCP's events, which tell the page that the agent has filled a form in, or that it is off. */
export function announce(type: "toolactivated" | "toolcancel", toolName: string | null): void {
  dispatchEvent(Object.assign(new Event(type), { toolName }));
}
