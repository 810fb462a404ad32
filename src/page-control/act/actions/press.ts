import { isTextField } from "../../input/edit-text.js";
import { blur, focus, focusedIn } from "../../input/focus.js";
import { strike } from "../../input/key-events.js";
import { parseKeystroke } from "../../input/key-names.js";
import { isWithin } from "../../read/flat-tree.js";
import { textValueOf } from "../action.js";
import { controlOf, describe } from "../elements.js";
import type { Effect, Hands } from "../hands.js";
import { keyDefault } from "../key-default.js";
import type { Step } from "../plan-step.js";
import { reach } from "../reach.js";

export async function performPress({ action, element }: Step, hands: Hands): Promise<Effect> {
  const stroke = parseKeystroke(textValueOf(action));
  const control = controlOf(element);
  const page = control.ownerDocument;
  const isPage = control === page.body || control === hands.root;
  // Escape is how a person gets rid of what covers something.
  if (!isPage && stroke.key !== "Escape") reach(element, { mayHitControls: true });

  hands.begin();
  const focused = focusedIn(page);
  const hasFocus = focused && !isPage && isWithin(focused, control);
  // A key must never land where the focus happens to be, which may be the chat.
  if (!hasFocus && !focus(control)) blur(page);
  if (!hasFocus && isTextField(control) && control.selectionStart !== null)
    control.setSelectionRange(control.value.length, control.value.length);

  const focusedBefore = focusedIn(page);
  let hasActed = false;
  let refusal: unknown;
  strike(control, stroke, () => {
    try {
      hasActed = keyDefault(control, stroke, hands);
    } catch (error) {
      // The key still has to come up.
      refusal = error;
    }
  });
  if (refusal) throw refusal;
  const reaction = await hands.settle();

  const now = focusedIn(page);
  const hasMoved = now && now !== focusedBefore && isWithin(now, hands.root);
  if (hasMoved) return { kind: "done", remark: `The focus is on ${describe(now)}.` };
  return { kind: hasActed ? "done" : reaction };
}
