import { showHoverStyles } from "../../input/hover-styles.js";
import { moveTo } from "../../input/mouse.js";
import { takeSnapshot } from "../../read/index.js";
import { type Effect, effectIf, type Hands } from "../hands.js";
import { linesNotIn } from "../list-changes.js";
import type { Step } from "../plan-step.js";
import { reach } from "../reach.js";

export async function performHover({ element }: Step, hands: Hands): Promise<Effect> {
  const spot = reach(element, { mayHitControls: true });
  // What CSS alone reveals leaves no other trace.
  const before = takeSnapshot(hands.root);
  hands.begin();
  showHoverStyles(spot.element);
  moveTo(spot);
  const hasReacted = await hands.settle();
  return effectIf(hasReacted || linesNotIn(takeSnapshot(hands.root), before).length > 0);
}
