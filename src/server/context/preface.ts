import type { JoinedCatalog } from "../tools/joined-catalog.js";
import type { Page } from "../turn/turn.js";
import { describeContext } from "./page-context.js";
import { type ChangeOptions, functionChanges } from "./prompt.js";

/** Tells the model how the page has changed in mid-turn. `context` is given only if that changed. */
export function pageUpdate(
  before: JoinedCatalog,
  after: JoinedCatalog,
  context: Page["context"] | undefined,
  options: ChangeOptions,
): string {
  const lines = functionChanges(before, after, options);
  if (context) {
    const entries = describeContext(context);
    lines.push(
      entries.length > 0 ? "The page's context is now:" : "The page has no context now.",
      ...entries,
    );
  }
  return lines.join("\n");
}
