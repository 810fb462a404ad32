export const GUIDE_PATH = "/AGENT.md";
export const FUNCTION_INDEX_PATH = "/functions/INDEX.md";
export const NAME_INDEX_PATH = "/NAMES.md";
export const SCENARIO_INDEX_PATH = "/scenarios/INDEX.md";

/** Where a function's page is. One named INDEX gets `INDEX().md`, so as not to hide the index. */
export function docPath(name: string): string {
  return `/functions/${name === "INDEX" ? "INDEX()" : name.replace(".", "/")}.md`;
}

/** Where a scenario is. A file named INDEX.md goes in `file/`, so as not to hide the index. */
export function scenarioPath(file: string): string {
  return `/scenarios/${file === "INDEX.md" ? "file/" : ""}${file}`;
}
