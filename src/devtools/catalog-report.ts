import { estimateTokens } from "../base/estimate-tokens.js";
import { toError } from "../base/to-error.js";
import { agentGuide } from "../catalog/agent-guide.js";
import { directFunctions } from "../catalog/direct-functions.js";
import { groupFunctions } from "../catalog/group-functions.js";
import type { Catalog, FunctionDeclaration } from "../protocol/catalog.js";
import { checkFlatTotals } from "../schema/check-totals.js";
import { type DescriptionWarning, descriptionWarnings } from "./description-warnings.js";

/** What the inspector works out once for each catalog. */
export interface CatalogReport {
  catalog: Catalog;
  /** By group, and then by name. */
  functions: FunctionDeclaration[];
  guide: string;
  /** Whether the model has to look up the grouped functions, as they don't all fit as tools. */
  isSearched: boolean;
  /** An estimate of what the page's functions add to each model request. */
  tokens: number;
  warnings: DescriptionWarning[];
  /** Why no message can be sent with this catalog. */
  refusal: string | undefined;
}

export function catalogReport(catalog: Catalog): CatalogReport {
  const functions = groupFunctions(catalog).flatMap((group) => group.functions);
  const tools = directFunctions(functions);
  const isSearched = tools.length < functions.length;
  const guide = agentGuide(catalog);
  return {
    catalog,
    functions,
    guide,
    isSearched,
    tokens: tools.reduce((sum, fn) => sum + toolTokens(fn), isSearched ? estimateTokens(guide) : 0),
    warnings: descriptionWarnings(functions),
    refusal: refusalOf(functions),
  };
}

export function toolTokens({ name, description, parameters }: FunctionDeclaration): number {
  return estimateTokens(JSON.stringify({ name, description, parameters }));
}

function refusalOf(functions: FunctionDeclaration[]): string | undefined {
  try {
    checkFlatTotals(functions);
    return undefined;
  } catch (error) {
    return toError(error).message;
  }
}
