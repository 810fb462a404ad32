import type { Catalog, FunctionDeclaration, Scenario } from "../protocol/catalog.js";
import { agentGuide } from "./agent-guide.js";
import {
  docPath,
  FUNCTION_INDEX_PATH,
  NAME_INDEX_PATH,
  SCENARIO_INDEX_PATH,
  scenarioPath,
} from "./doc-path.js";
import { functionPage } from "./function-page.js";
import { groupFunctions } from "./group-functions.js";
import { functionIndex, nameIndex, scenarioIndex } from "./index-pages.js";
import { paginate } from "./paginate.js";

const MAX_PATH_LENGTH = 2000;

/**
 * The document at `path`, or undefined. Paths are read as models write them: with or without
 * the leading slash, the folder and `.md`. A long document comes in pages (`?page=2`), each of
 * which fits in a result.
 */
export function readDoc(catalog: Catalog, path: string): string | undefined {
  if (path.length > MAX_PATH_LENGTH) return undefined;
  const [, location = "", pageText = "1"] = /^(.*?)(?:\?page=(\d+))?$/s.exec(path.trim()) ?? [];
  const page = Number(pageText);
  const exact = `/${location.replace(/^\.?\/+/, "")}`;

  const showFunction = (fn: FunctionDeclaration): string | undefined =>
    paginate(functionPage(fn, catalog.scripts), docPath(fn.name), page);
  const showScenario = ({ content, file }: Scenario): string | undefined => {
    const text = content.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
    return paginate([{ text }], scenarioPath(file), page);
  };

  // An exact path always wins, so that no name can hide another's page.
  const exactFunction = catalog.functions.find((fn) => docPath(fn.name) === exact);
  if (exactFunction) return showFunction(exactFunction);
  const exactScenario = catalog.scenarios.find(({ file }) => scenarioPath(file) === exact);
  if (exactScenario) return showScenario(exactScenario);

  // From here on the path is loose: the fixed pages first, then a function, a group, a scenario.
  const stem = exact.slice(1).replace(/\.md$/i, "");
  if (/^(agent)?$/i.test(stem)) return page === 1 ? agentGuide(catalog) : undefined;
  if (/^(functions\/?|(functions\/)?index)$/i.test(stem)) {
    return paginate(functionIndex(groupFunctions(catalog)), FUNCTION_INDEX_PATH, page);
  }
  if (/^(functions\/)?NAMES$/.test(stem)) {
    return paginate(nameIndex(groupFunctions(catalog)), NAME_INDEX_PATH, page);
  }
  if (/^scenarios(\/|\/index)?$/i.test(stem)) {
    return paginate(scenarioIndex(catalog.scenarios), SCENARIO_INDEX_PATH, page);
  }

  const name = stem.replace(/^(functions\/|rtcAgent\.)|\(\)$/g, "").replaceAll("/", ".");
  const fn = catalog.functions.find((candidate) => candidate.name === name);
  if (fn) return showFunction(fn);

  const groupName = name.replace(/\.(index)?$/i, "");
  const group = groupFunctions(catalog).find((candidate) => candidate.name === groupName);
  if (group) return paginate(functionIndex([group]), `/functions/${groupName}/`, page);

  const title = stem.replace(/^scenarios\//, "");
  const scenario = catalog.scenarios.find(
    (candidate) => candidate.file.replace(/\.md$/i, "") === title || candidate.name === title,
  );
  return scenario && showScenario(scenario);
}
