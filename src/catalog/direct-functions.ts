import { type FunctionDeclaration, groupOf } from "../protocol/catalog.js";
import { DECLARATION_LIMITS } from "../protocol/limits.js";
import { totalSize } from "../schema/check-totals.js";

/** The functions that are tools themselves: the flat ones, and the grouped ones too while all fit. */
export function directFunctions(functions: FunctionDeclaration[]): FunctionDeclaration[] {
  const allFit =
    functions.length <= DECLARATION_LIMITS.flatFunctions &&
    totalSize(functions) <= DECLARATION_LIMITS.flatTotal;
  return allFit ? functions : functions.filter(({ name }) => !groupOf(name));
}
