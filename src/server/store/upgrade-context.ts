// Schema 1 stored what the model was told about the page as finished text. This takes it apart, so
// that old turns are shown, and cleared, like new ones.
import type { ContextLine, Preface, Step } from "../turn/turn.js";

const MATCHES = "These may fit the message:";
const CONTEXT_HEADINGS = ["The page's context is now:", "The page has no context now."];

interface Schema1Context {
  preface: string;
  told: { catalog: string };
  steps: (Omit<Step, "update"> & { note?: string })[];
}

export function upgradeContext<Old extends Schema1Context>({
  preface: text,
  told,
  steps: oldSteps,
  ...turn
}: Old): Omit<Old, keyof Schema1Context> & { preface: Preface; steps: Step[] } {
  const preface = readPreface(text);
  let { context } = preface;
  const steps = oldSteps.map(({ note, ...step }): Step => {
    if (!note) return step;
    const lines = note.split("\n");
    const isHeading = (line: string): boolean => CONTEXT_HEADINGS.includes(line);
    const heading = lines.findIndex(isHeading);
    if (heading >= 0)
      context = lines.slice(lines.findLastIndex(isHeading) + 1).map(readContextLine);
    const functions = heading >= 0 ? lines.slice(0, heading) : lines;
    // Only the latest update's catalog is ever read, and that is the one that the model was told.
    return { ...step, update: { catalog: told.catalog, functions, context } };
  });
  return { ...turn, preface, steps };
}

/** Between the `<page>` tags were the date, a line for each entry, and a blank line before any matches. */
function readPreface(text: string): Preface {
  const [now = "", ...lines] = text.split("\n").slice(1, -1);
  const start = lines.indexOf(MATCHES);
  return {
    now: now.replace(/^Now: /, ""),
    context: (start < 0 ? lines : lines.slice(0, start - 1)).map(readContextLine),
    matches: start < 0 ? [] : lines.slice(start),
  };
}

/** A line was `key (description): value`. If a key is misread, its entry is just shown once more. */
function readContextLine(line: string): ContextLine {
  const colon = line.search(/: (["[{\d-]|true$|false$|null$)/);
  const label = colon < 0 ? line : line.slice(0, colon);
  return { key: label.split(" (")[0] ?? label, label, value: line.slice(label.length + 2) };
}
