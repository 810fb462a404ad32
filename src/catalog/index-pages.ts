import type { Scenario } from "../protocol/catalog.js";
import { docPath, scenarioPath } from "./doc-path.js";
import type { FunctionGroup } from "./group-functions.js";
import { codeSpan, plainText } from "./markdown.js";
import type { Block } from "./paginate.js";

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
    const line = `- ${codeSpan(fn.name)}${path}: ${plainText(fn.description, 100)}`;
    return { text: index === 0 ? heading + line : line, label: codeSpan(fn.name) };
  });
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
