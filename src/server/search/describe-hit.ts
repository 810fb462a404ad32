import type { JsonObject } from "../../base/json.js";
import { docPath, scenarioPath } from "../../catalog/doc-path.js";
import { oneLine } from "../../catalog/markdown.js";
import { signature } from "../../catalog/signature.js";
import type { Scenario } from "../../protocol/catalog.js";
import type { SearchHit } from "./search-index.js";

/** One entry of a `search_docs` result. */
export function describeHit(hit: SearchHit): JsonObject {
  if ("function" in hit) {
    return { path: docPath(hit.function.name), signature: signature(hit.function) };
  }
  return { path: scenarioPath(hit.scenario.file), workflow: aboutWorkflow(hit.scenario) };
}

/** A workflow as it is listed among signatures. */
export function workflowLine(scenario: Scenario): string {
  return `// Workflow, in ${scenarioPath(scenario.file)}: ${aboutWorkflow(scenario)}`;
}

function aboutWorkflow({ file, name = file, description }: Scenario): string {
  return oneLine(description ? `${name}: ${description}` : name, 300);
}
