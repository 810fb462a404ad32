/** One line of what `readPage` gave. */
export interface Line {
  role: string;
  name: string;
  value: string;
  /** What is in brackets, such as `ref` and `hint`. A flag's value is empty. */
  states: Record<string, string>;
  depth: number;
  /** The whole line. */
  text: string;
}

export type Wanted = string | RegExp | ((line: Line) => boolean);

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const STATE = String.raw` \[([^=\]]+)(?:=(${STRING}|[^\]]*))?\]`;
const LINE = new RegExp(
  String.raw`^(?<indent> *)- (?<role>[\w-]+)(?: (?<name>${STRING}))?(?<states>(?:${STATE})*):? ?(?<value>.*)$`,
);

const unquote = (text = ""): string =>
  new RegExp(`^${STRING}$`).test(text) ? JSON.parse(text) : text;

export function parseReading(reading: string): Line[] {
  return reading.split("\n").flatMap((text) => {
    const parts = LINE.exec(text)?.groups;
    if (!parts) return [];
    const states = [...parts.states.matchAll(new RegExp(STATE, "g"))];
    return {
      role: parts.role,
      name: unquote(parts.name),
      value: unquote(parts.value),
      states: Object.fromEntries(states.map(([, key, value]) => [key, unquote(value)])),
      depth: parts.indent.length / 2,
      text,
    };
  });
}

/** A string is a control's name, and a pattern is for the whole line. */
export function matches(line: Line, wanted: Wanted): boolean {
  if (typeof wanted === "string") return line.name === wanted && "ref" in line.states;
  return wanted instanceof RegExp ? wanted.test(line.text) : wanted(line);
}

export function pick(lines: Line[], wanted: Wanted): Line {
  const line = lines.find((candidate) => matches(candidate, wanted));
  if (!line) throw new Error(`No line is ${wanted}.`);
  return line;
}

/** The lines that come after the first that is `wanted`. */
export function after(lines: Line[], wanted: Wanted): Line[] {
  return lines.slice(lines.indexOf(pick(lines, wanted)) + 1);
}

export function boxOf(line: Line) {
  const [left, top, width, height] = line.states.box.split(",").map(Number);
  return { x: left + width / 2, y: top + height / 2, width, height };
}

/** The groups of a pattern that must match. */
export function groups(text: string, pattern: RegExp): string[] {
  const found = pattern.exec(text);
  if (!found) throw new Error(`"${text}" doesn't match ${pattern}.`);
  return found.slice(1);
}

/** The parts of a task that are in quotes. */
export function quoted(task: string): string[] {
  return [...task.matchAll(/"(.*?)"/g)].map(([, text]) => text);
}

/** The index that "3rd" stands for. */
export function ordinal(task: string): number {
  return Number(groups(task, /(\d+)(?:st|nd|rd|th)\b/)[0]) - 1;
}
