export const GUIDE_PATH = "/AGENT.md";
export const FUNCTION_INDEX_PATH = "/functions/INDEX.md";
export const SCENARIO_INDEX_PATH = "/scenarios/INDEX.md";

/** Where a function's page is. No name holds brackets, so `INDEX()` is free for one named INDEX. */
export function docPath(name: string): string {
  return `/functions/${name === "INDEX" ? "INDEX()" : name.replace(".", "/")}.md`;
}

/** Where a scenario is. One in a file named like the index is a level down. */
export function scenarioPath(file: string): string {
  return `/scenarios/${file === "INDEX.md" ? "file/" : ""}${file}`;
}
