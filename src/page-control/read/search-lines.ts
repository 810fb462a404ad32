import type { Line } from "./snapshot.js";

/** A match in one of these is shown with all of it, since its buttons may all have the same name. */
const RECORD_ROLES = new Set(["row", "listitem", "article"]);

/** A match is shown with what is beneath it, up to this many lines. */
const MOST_BENEATH = 30;

/** A heading or a text is shown with the next few lines, which are often its controls. */
const MOST_FOLLOWING = 3;

function fold(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/\p{Diacritic}/gu, "")
    .toLowerCase();
}

/**
 * The lines that say the query or have it as their role. Failing that, those that have all of its
 * words anywhere, so that `button save` and `checkbox checked` find something too.
 */
export function findMatches(lines: Line[], query: string): Line[] {
  const phrase = fold(query).trim().replace(/\s+/g, " ");
  const said = ({ node }: Line) => fold(`${node.name}\n${node.value}`);
  const exact = lines.filter((line) => line.node.role === phrase || said(line).includes(phrase));
  if (exact.length > 0) return exact;
  const words = phrase.split(" ");
  return lines.filter((line) => {
    const all = fold(line.text) + said(line);
    return words.every((word) => all.includes(word));
  });
}

function recordOf(match: Line): Line {
  for (let at: Line | undefined = match; at; at = at.parent) {
    if (RECORD_ROLES.has(at.node.role)) return at;
  }
  return match;
}

/** The matches, and the lines around them that make sense of them. */
export function withContext(lines: Line[], matches: Line[]): Line[] {
  const indexes = new Map(lines.map((line, index) => [line, index]));
  const shown = new Set(matches);
  const showAfter = (line: Line, most: number, goesOn: (next: Line) => boolean) => {
    const start = (indexes.get(line) ?? 0) + 1;
    for (const next of lines.slice(start, start + most)) {
      if (!goesOn(next)) return;
      shown.add(next);
    }
  };

  for (const match of matches) {
    const record = recordOf(match);
    shown.add(record);
    showAfter(record, MOST_BENEATH, (next) => next.depth > record.depth);
    // A table's first row names its columns.
    if (record.node.role === "row" && record.parent) showAfter(record.parent, 1, () => true);
    if (record.node.role === "text" || record.node.role === "heading") {
      const isOfSamePart = (next: Line) =>
        next.depth >= record.depth && next.node.role !== "heading";
      showAfter(record, MOST_FOLLOWING, isOfSamePart);
    }
  }
  return lines.filter((line) => shown.has(line));
}
