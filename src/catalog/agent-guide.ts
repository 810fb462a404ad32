import type { Catalog } from "../protocol/catalog.js";
import { FUNCTION_INDEX_PATH, SCENARIO_INDEX_PATH } from "./doc-path.js";
import { type FunctionGroup, groupFunctions } from "./group-functions.js";
import { guessTokens } from "./guess-tokens.js";
import { scenarioLine } from "./index-pages.js";
import { plainText } from "./markdown.js";

/**
 * AGENT.md: the apps, the groups with as many function names as fit, the scenarios, and where to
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
    `With read_docs, ${FUNCTION_INDEX_PATH} lists them all, /functions/{group}/ lists a group,`,
    "and /functions/{group}/{name}.md describes the function group.name.",
  ];
  if (scenarios.length > 0) {
    sentences.push(`Before a task that a scenario covers, read it: see ${SCENARIO_INDEX_PATH}.`);
  }
  return sentences.join(" ");
}

/** Names every group before it describes any, and describes them before it names functions. */
function functionSection(groups: FunctionGroup[], budget: number): string[] {
  if (groups.length === 0) return [];
  const write = (characters: number, names: number): string[] => [
    ...heading("Functions"),
    ...groups.map((group) => groupLine(group, characters, names)),
  ];
  // No line costs less than four tokens, which settles a long list without writing it.
  const mayFit = groups.length * 4 <= budget;
  const characters = mayFit ? [200, 80, 40, 0].find((n) => cost(write(n, 0)) <= budget) : undefined;
  if (characters === undefined) {
    return section("Functions", budget, groups, (group) => groupLine(group, 0, 0));
  }
  let [fits, tooMany] = [0, Math.ceil(budget)];
  while (tooMany - fits > 1) {
    const names = Math.floor((fits + tooMany) / 2);
    if (cost(write(characters, names)) <= budget) fits = names;
    else tooMany = names;
  }
  return write(characters, fits);
}

function groupLine(group: FunctionGroup, characters: number, names: number): string {
  const { name, functions } = group;
  const shown = functions.slice(0, names).map((fn) => fn.name.slice(name ? name.length + 1 : 0));
  const hidden = functions.length - shown.length;
  if (hidden > 0) shown.push(names > 0 ? `and ${hidden} more` : `${hidden}`);
  const description = characters > 0 ? plainText(group.description, characters) : "";
  return listItem(`${name ?? "No group"} (${shown.join(", ")})`, description);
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
  return lines.reduce((sum, line) => sum + guessTokens(line) + 1, 0);
}
