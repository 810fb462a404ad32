import { estimateTokens } from "../base/estimate-tokens.js";
import type { Catalog } from "../protocol/catalog.js";
import { NAME_INDEX_PATH, SCENARIO_INDEX_PATH } from "./doc-path.js";
import { type FunctionGroup, groupFunctions, memberNames } from "./group-functions.js";
import { scenarioLine } from "./index-pages.js";
import { plainText } from "./markdown.js";

/** The lengths to try for a group's description, longest first. */
const DESCRIPTION_LENGTHS = [200, 80, 40, 0];

/** No line of the guide costs fewer tokens. */
const CHEAPEST_LINE = 4;

/** A group of at least this many functions, if they can't all be named, is summed up in topics. */
const LARGE_GROUP = 20;
const MOST_TOPICS = 20;

/** Words of function names that say what is done, and not to what. */
const NOT_TOPICS = new Set(
  "add all and create delete fetch find for from get list remove search set the update with".split(
    " ",
  ),
);

/**
 * AGENT.md: the apps, the groups with their functions' names if those fit, the scenarios, and where to
 * read on. Personas are left out. The directions, about 100 tokens, stay under any budget.
 */
export function agentGuide(catalog: Catalog, tokenBudget = 1500): string {
  const head = ["# Agent guide", "", directions(catalog)];
  const room = tokenBudget - cost(head);
  const apps = section("Apps", room / 6, catalog.apps, ({ name, description }) =>
    listItem(plainText(name, 60), plainText(description ?? "", 240)),
  );
  const scenarios = section("Scenarios", room / 4, catalog.scenarios, (scenario) =>
    scenarioLine(scenario, 100),
  );
  const functions = functionSection(groupFunctions(catalog), room - cost(apps) - cost(scenarios));
  return [...head, ...apps, ...functions, ...scenarios].join("\n");
}

function directions({ functions, scenarios }: Catalog): string {
  const sentences = [
    `Functions: ${functions.length}. Find one with search_docs.`,
    `With read_docs, ${NAME_INDEX_PATH} names them all, /functions/{group}/ lists a group,`,
    "and /functions/{group}/{name}.md describes the function group.name.",
  ];
  if (scenarios.length > 0) {
    sentences.push(`Before a task that a scenario covers, read it: see ${SCENARIO_INDEX_PATH}.`);
  }
  return sentences.join(" ");
}

/**
 * Spends the budget in this order: every group's name and size, their descriptions, the topics of
 * large groups, and then the names of functions. A group's functions are named all or not at all,
 * since the first few of 300 would pass for the whole.
 */
function functionSection(groups: FunctionGroup[], budget: number): string[] {
  if (groups.length === 0) return [];
  const title = heading("Functions");
  const withSizes = (characters: number): string[] =>
    groups.map((group) => groupLine(group, sizeOf(group), characters));
  const mayFit = groups.length * CHEAPEST_LINE <= budget;
  const characters = DESCRIPTION_LENGTHS.find(
    (length) => mayFit && cost([...title, ...withSizes(length)]) <= budget,
  );
  if (characters === undefined) {
    return section("Functions", budget, groups, (group) => groupLine(group, sizeOf(group), 0));
  }

  const lines = withSizes(characters);
  let left = budget - cost([...title, ...lines]);
  const sayIfItFits = (index: number, group: FunctionGroup, contents: string): void => {
    const line = groupLine(group, contents, characters);
    const extra = cost([line]) - cost(lines.slice(index, index + 1));
    if (extra > left) return;
    lines[index] = line;
    left -= extra;
  };
  const smallestFirst = [...groups.entries()].sort(
    ([, a], [, b]) => a.functions.length - b.functions.length,
  );
  for (const [index, group] of smallestFirst.toReversed()) {
    const topics = group.functions.length >= LARGE_GROUP ? topicsOf(group) : [];
    if (topics.length === 0) continue;
    sayIfItFits(index, group, `${sizeOf(group)} functions, on ${topics.join(", ")} and more`);
  }
  for (const [index, group] of smallestFirst) {
    sayIfItFits(index, group, memberNames(group).join(", "));
  }
  return [...title, ...lines];
}

function sizeOf({ functions }: FunctionGroup): string {
  return String(functions.length);
}

function groupLine(group: FunctionGroup, contents: string, characters: number): string {
  const description = characters > 0 ? plainText(group.description, characters) : "";
  return listItem(`${group.name ?? "No group"} (${contents})`, description);
}

/** The words that recur most in the names of a group's functions. */
function topicsOf(group: FunctionGroup): string[] {
  const counts = new Map<string, number>();
  for (const name of memberNames(group)) {
    for (const match of name.match(/[A-Z]?[a-z]{3,}|[A-Z][a-z]{2}/g) ?? []) {
      const word = match.toLowerCase();
      if (!NOT_TOPICS.has(word)) counts.set(word, (counts.get(word) ?? 0) + 1);
    }
  }
  return [...counts]
    .filter(([, count]) => count > 1)
    .sort(([, a], [, b]) => b - a)
    .slice(0, MOST_TOPICS)
    .map(([word]) => word);
}

/** A heading and the first entries that fit, then a count of the others. */
function section<T>(
  title: string,
  budget: number,
  entries: readonly T[],
  write: (entry: T) => string,
): string[] {
  const more = (count: number): string => `- and ${count} more`;
  const lines = heading(title);
  let left = budget - cost([...lines, more(entries.length)]);
  if (entries.length === 0 || left < 0) return [];
  for (const [index, entry] of entries.entries()) {
    const line = write(entry);
    left -= cost([line]);
    if (left < 0) return [...lines, more(entries.length - index)];
    lines.push(line);
  }
  return lines;
}

function heading(title: string): string[] {
  return ["", `## ${title}`, ""];
}

function listItem(label: string, description: string): string {
  return description ? `- ${label}: ${description}` : `- ${label}`;
}

function cost(lines: string[]): number {
  return lines.reduce((sum, line) => sum + estimateTokens(line) + 1, 0);
}
