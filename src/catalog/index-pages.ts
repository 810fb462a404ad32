import type { Scenario } from "../protocol/catalog.js";
import { docPath, scenarioPath } from "./doc-path.js";
import { type FunctionGroup, memberNames } from "./group-functions.js";
import { codeSpan, plainText } from "./markdown.js";
import { withMarks } from "./marks.js";
import type { Block } from "./paginate.js";

const NAMES_PER_LINE = 100;

/** Every function of `groups`, a line each, in the order of their names. */
export function functionIndex(groups: FunctionGroup[]): Block[] {
  const introduction =
    groups.length === 0
      ? "No functions are registered."
      : "The page of group.name is /functions/{group}/{name}.md, and that of a function " +
        "with no group is /functions/{name}.md.";
  return [{ text: `# Functions\n\n${introduction}` }, ...groups.flatMap(groupBlocks)];
}

function groupBlocks({ name, description, functions }: FunctionGroup): Block[] {
  const paragraphs = [`## ${plainText(name ?? "No group")}`, plainText(description, 300)];
  const heading = `\n${paragraphs.filter(Boolean).join("\n\n")}\n\n`;
  return functions.map((fn, index) => {
    const path = fn.name === "INDEX" ? ` (${docPath(fn.name)})` : "";
    const line = `- ${codeSpan(fn.name)}${path}: ${withMarks(plainText(fn.description, 100), fn)}`;
    return { text: index === 0 ? heading + line : line, label: codeSpan(fn.name) };
  });
}

/** Every function's name and nothing else: the cheapest way to see all that an app can do. */
export function nameIndex(groups: FunctionGroup[]): Block[] {
  const blocks: Block[] = [{ text: "# Function names, by group\n" }];
  for (const group of groups) {
    const label = group.name ?? "No group";
    const names = memberNames(group);
    // A large group takes several lines, so that a page never ends inside a name.
    for (let start = 0; start < names.length; start += NAMES_PER_LINE) {
      const line = names.slice(start, start + NAMES_PER_LINE).join(" ");
      blocks.push({ text: `- ${label}: ${line}`, label });
    }
  }
  return blocks;
}

export function scenarioIndex(scenarios: Scenario[]): Block[] {
  const lines = scenarios.map((scenario) => ({ text: scenarioLine(scenario, 300) }));
  return [{ text: "# Scenarios\n" }, ...(lines.length > 0 ? lines : [{ text: "There are none." }])];
}

/** A list item with a scenario's path, and its name and description in `characters`. */
export function scenarioLine({ file, name, description }: Scenario, characters: number): string {
  const about = plainText([name, description].filter(Boolean).join(": "), characters);
  return `- ${codeSpan(scenarioPath(file))} ${about}`.trimEnd();
}
