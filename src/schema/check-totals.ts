import { countCharacters } from "../base/text.js";
import { type FunctionDeclaration, groupOf } from "../protocol/catalog.js";
import { invalidRequest } from "../protocol/errors.js";
import { DECLARATION_LIMITS } from "../protocol/limits.js";

/** The characters in the functions' names, descriptions and parameters. */
export function totalSize(functions: readonly FunctionDeclaration[]): number {
  return functions.reduce(
    (sum, { name, description, parameters }) =>
      sum + countCharacters(name + description + JSON.stringify(parameters)),
    0,
  );
}

/** `flatSize` is the `totalSize` of those without a group, for a caller that has it already. */
export function checkFlatTotals(
  functions: readonly FunctionDeclaration[],
  flatSize?: number,
): void {
  const flat = functions.filter(({ name }) => !groupOf(name));
  const size = flatSize ?? totalSize(flat);
  if (flat.length <= DECLARATION_LIMITS.flatFunctions && size <= DECLARATION_LIMITS.flatTotal)
    return;
  throw invalidRequest(
    "too_many_functions",
    `${flat.length} functions with ${size} characters are registered, and the limits are 30 functions and 100,000 characters. Unregister some, or put them in groups, which don't count.`,
  );
}
