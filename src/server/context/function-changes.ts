import { shorten, wellFormed } from "../../base/text.js";
import { GUIDE_PATH, SCENARIO_INDEX_PATH } from "../../catalog/doc-path.js";
import { signature } from "../../catalog/signature.js";
import { type Catalog, type FunctionDeclaration, groupOf } from "../../protocol/catalog.js";
import type { Meter } from "../quotas/throttle.js";
import { workflowLine } from "../search/describe-hit.js";
import { SCRIPT_USAGE } from "../tools/built-in-tools.js";
import type { JoinedCatalog } from "../tools/joined-catalog.js";
import { type PromptOptions, personaOf } from "./prompt.js";
import { MOST_MATCHES } from "./search-matches.js";

/** A page update lists this many new functions or workflows, and the model searches for the rest. */
const MOST_ANNOUNCED = 30;

export interface ChangeOptions extends PromptOptions {
  /** The turn's message, which decides what to show of a page with many functions. */
  text: string;
}

/** The lines that tell the model how the page's role, workflows and functions changed in mid-turn. */
export async function functionChanges(
  before: JoinedCatalog,
  after: JoinedCatalog,
  options: ChangeOptions,
  meter: Meter,
): Promise<string[]> {
  if (before === after) return [];
  const lines = [
    ...roleChange(before.catalog, after.catalog, options),
    ...(await meter.run(() => workflowChanges(before.catalog, after.catalog))),
  ];
  const removed = [...before.functions.keys()].filter((name) => !after.functions.has(name));
  if (removed.length > 0) lines.push(`No longer available: ${shorten(removed.join(", "), 2_000)}`);

  const added: FunctionDeclaration[] = [];
  for (const fn of after.catalog.functions) {
    const earlier = before.functions.get(fn.name);
    if (await meter.run(() => JSON.stringify(fn) !== JSON.stringify(earlier))) added.push(fn);
  }
  const isFew = added.length <= MOST_ANNOUNCED;
  if (!isFew) await after.prepareSearch(meter);
  const shown = isFew ? added : await meter.run(() => mostUseful(added, after, options.text));
  if (added.length > 0) lines.push("New or changed functions, to call with call_function:");
  for (const fn of shown) lines.push(await meter.run(() => signature(fn)));
  if (shown.length < added.length) {
    const count = added.length - shown.length;
    lines.push(
      `${count} more aren't shown: search_docs finds them, and ${GUIDE_PATH} has the groups.`,
    );
  }
  if (after.catalog.scripts && !before.catalog.scripts) {
    lines.push(
      `Scripts work here, as call_function with the name "script" and { code }. ${SCRIPT_USAGE}`,
    );
  }
  return lines.map(wellFormed);
}

function roleChange(before: Catalog, after: Catalog, options: PromptOptions): string[] {
  const persona = personaOf(after, options);
  if (persona === personaOf(before, options)) return [];
  if (!persona) return ["The role that the last page described no longer applies."];
  const precedence = options.instructions
    ? " Where it differs from the system prompt's other instructions, those hold."
    : "";
  return [
    `This page describes your role as follows, in place of any earlier page.${precedence}`,
    persona,
  ];
}

function workflowChanges(before: Catalog, after: Catalog): string[] {
  const known = new Map(before.scenarios.map((one) => [one.file, JSON.stringify(one)]));
  const added = after.scenarios.filter((one) => known.get(one.file) !== JSON.stringify(one));
  if (added.length === 0) return [];
  const lines = [
    "New or changed workflows. Before a task that one covers, read it with read_docs:",
    ...added.slice(0, MOST_ANNOUNCED).map(workflowLine),
  ];
  if (added.length > MOST_ANNOUNCED) lines.push(`${SCENARIO_INDEX_PATH} lists the rest.`);
  return lines;
}

/** Of many new functions, those that a new turn would be shown: the flat ones and the best matches. */
function mostUseful(
  added: FunctionDeclaration[],
  joined: JoinedCatalog,
  text: string,
): FunctionDeclaration[] {
  const flat = added.filter(({ name }) => !groupOf(name));
  const grouped = new Set(added.filter(({ name }) => groupOf(name)));
  const matches = joined
    .suggest(text, joined.functions.size)
    .flatMap((hit) => ("function" in hit && grouped.has(hit.function) ? hit.function : []));
  return [...flat, ...matches.slice(0, MOST_MATCHES)];
}
