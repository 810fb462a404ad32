import { replaceMethod } from "./input/replace-method.js";
import { cleanText, cutText, quote } from "./read/page-text.js";

export interface ClosedDialog {
  /** For the model: what the page said, and what the user answered. */
  note: string;
  wasCancelled: boolean;
}

/**
 * Tells of the page's `alert`, `confirm` and `prompt` until the signal aborts. An alert would only
 * block the page, and isn't shown. A question is the user's to answer, never the agent's.
 */
export function watchDialogs(
  view: Window,
  signal: AbortSignal,
  onClosed: (dialog: ClosedDialog) => void,
): void {
  replaceMethod(view, "alert", signal, () => (message) => {
    const note = `The page raised an alert, which the user wasn't shown: ${quoted(message)}`;
    onClosed({ note, wasCancelled: false });
  });
  const noteAnswer = (message: unknown, isYes: boolean): void => {
    const answer = isYes ? "They chose OK." : "It was cancelled.";
    const note = `The page asked the user ${quoted(message)}. ${answer}`;
    onClosed({ note, wasCancelled: !isYes });
  };
  replaceMethod(view, "confirm", signal, (confirm) => (message) => {
    const answer = confirm.call(view, message);
    noteAnswer(message, answer);
    return answer;
  });
  replaceMethod(view, "prompt", signal, (prompt) => (message, initial) => {
    const answer = prompt.call(view, message, initial);
    noteAnswer(message, answer !== null);
    return answer;
  });
}

export function quoted(text: unknown): string {
  return quote(cutText(cleanText(String(text ?? "")), 300));
}
