import { cutText } from "../read/page-text.js";
import { type Line, printLine } from "../read/snapshot.js";

const NEW_CHARACTERS = 4_000;
const MOVED_CHARACTERS = 1_000;
const GONE_CHARACTERS = 500;
const LINE_CHARACTERS = 400;

/** The lines of `lines` that `others` lacks. A text that was merely drawn again is no change. */
export function linesNotIn(lines: Line[], others: Line[]): Line[] {
  // One element may hold thousands of lines, as a log does.
  const byElement = new Map<Element, Map<string, Line>>();
  for (const other of others) {
    const byText = byElement.get(other.node.element) ?? new Map<string, Line>();
    byElement.set(other.node.element, byText);
    if (!byText.has(other.text)) byText.set(other.text, other);
  }
  const unmatched = new Set(others);
  const candidates = lines.filter((line) => {
    const same = byElement.get(line.node.element)?.get(line.text);
    return !same || !unmatched.delete(same);
  });

  const spare = new Map<string, number>();
  for (const { text } of unmatched) spare.set(text, (spare.get(text) ?? 0) + 1);
  return candidates.filter(({ text, node }) => {
    const count = spare.get(text) ?? 0;
    spare.set(text, count - 1);
    // A control that was made anew has a new ref, which the model needs.
    return count <= 0 || node.isControl;
  });
}

/** What differs between two snapshots, for the model. It is empty if nothing does. */
export function listChanges(before: Line[], after: Line[]): string[] {
  const added = linesNotIn(after, before);
  const renewed = new Set(added.flatMap(({ node, text }) => [node.element, text]));
  const gone = linesNotIn(before, after).filter(
    ({ node, text }) => !renewed.has(node.element) && !renewed.has(text),
  );
  const goneSet = new Set(gone);
  const outermostGone = gone.filter(({ parent }) => !parent || !goneSet.has(parent));
  return [
    ...section("New or changed:", withRows(added), NEW_CHARACTERS, printLine),
    ...section("In a new order:", reordered(before, after), MOVED_CHARACTERS, printLine),
    ...section("Gone:", outermostGone, GONE_CHARACTERS, ({ text }) => `- ${text}`),
  ];
}

/** The lines by their text, in order. A text that stands twice can't be followed, and is left out. */
function uniqueLines(lines: Line[]): Map<string, Line> {
  const unique = new Map<string, Line>();
  const seen = new Set<string>();
  for (const line of lines) {
    if (seen.has(line.text)) unique.delete(line.text);
    else unique.set(line.text, line);
    seen.add(line.text);
  }
  return unique;
}

/** The stretch of lines that a sort or a drag has shuffled, as it is now. */
function reordered(before: Line[], after: Line[]): Line[] {
  const [old, now] = [uniqueLines(before), uniqueLines(after)];
  const oldTexts = [...old.keys()].filter((text) => now.has(text));
  const kept = [...now.values()].filter(({ text }) => old.has(text));
  const hasMoved = ({ text }: Line, index: number): boolean => text !== oldTexts[index];
  return kept.slice(Math.max(0, kept.findIndex(hasMoved)), kept.findLastIndex(hasMoved) + 1);
}

/** A changed control is told from its twins by its row. */
function withRows(lines: Line[]): Line[] {
  const all = lines.flatMap((line) =>
    line.parent?.node.role === "row" ? [line.parent, line] : line,
  );
  return [...new Set(all)];
}

function section(
  title: string,
  lines: Line[],
  characters: number,
  print: (line: Line) => string,
): string[] {
  if (lines.length === 0) return [];
  const depths = new Map<Line | undefined, number>();
  const printed = [title];
  let room = characters;
  for (const line of lines) {
    if (room <= 0) return [...printed, `(${lines.length - depths.size} more. Use readPage.)`];
    const depth = (depths.get(line.parent) ?? -1) + 1;
    depths.set(line, depth);
    const whole = print(line);
    const text =
      "  ".repeat(depth) + (line.node.isControl ? whole : cutText(whole, LINE_CHARACTERS));
    printed.push(text);
    room -= text.length;
  }
  return printed;
}
