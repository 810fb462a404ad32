import { showHoverStyles } from "../../input/hover-styles.js";
import { moveTo } from "../../input/mouse.js";
import { takeSnapshot } from "../../read/snapshot.js";
import type { Effect, Hands } from "../hands.js";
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
  const reaction = await hands.settle();
  if (reaction !== "none") return { kind: reaction };
  const hasRevealed = linesNotIn(takeSnapshot(hands.root), before).length > 0;
  return { kind: hasRevealed ? "done" : "none" };
}
