import { type FunctionDeclaration, groupOf } from "../protocol/catalog.js";
import { totalSize } from "../protocol/check-totals.js";
import { DECLARATION_LIMITS } from "../protocol/limits.js";

/** The functions that are tools themselves: the flat ones, and the grouped ones too while all fit. */
export function directFunctions(functions: FunctionDeclaration[]): FunctionDeclaration[] {
  const allFit =
    functions.length <= DECLARATION_LIMITS.flatFunctions &&
    totalSize(functions) <= DECLARATION_LIMITS.flatTotal;
  return allFit ? functions : functions.filter(({ name }) => !groupOf(name));
}
