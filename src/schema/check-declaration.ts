import { shorten } from "../base/text.js";
import { type FunctionDeclaration, groupOf } from "../protocol/catalog.js";
import { invalidRequest } from "../protocol/errors.js";
import { DECLARATION_LIMITS, NAVIGATION_FUNCTION } from "../protocol/limits.js";
import { badDeclaration, checkSchema } from "./check-schema.js";

/** A declaration whose name, description and schemas have yet to be checked. */
export interface DeclarationDraft
  extends Pick<FunctionDeclaration, "name" | "examples" | "readOnly" | "requiresApproval"> {
  description?: unknown;
  parameters?: unknown;
  returns?: Omit<NonNullable<FunctionDeclaration["returns"]>, "schema"> & { schema?: unknown };
}

export function checkName(kind: "function" | "group", name: unknown): void {
  if (typeof name === "string" && /^[\w-]{1,50}$/.test(name)) return;
  throw invalidRequest(
    "invalid_function",
    `The ${kind} name "${shorten(String(name), 120)}" must be 1 to 50 letters, digits, "_" or "-".`,
  );
}

/** The check that both the page and the server make. Returns a copy with long texts shortened. */
export function checkDeclaration(draft: DeclarationDraft): FunctionDeclaration {
  const { name, description, examples, returns, readOnly, requiresApproval } = draft;
  const group = groupOf(name);
  if (group !== undefined) checkName("group", group);
  checkName("function", group === undefined ? name : name.slice(group.length + 1));
  if (typeof description !== "string") throw badDeclaration(name, "it needs a description.");

  const parameters = checkSchema(name, "parameters", draft.parameters);
  if (parameters.type !== "object") {
    throw badDeclaration(name, '"type" at parameters must be "object".');
  }

  const limits = DECLARATION_LIMITS;
  const room = name === NAVIGATION_FUNCTION ? limits.navigationDescription : limits.description;
  return {
    name,
    description: shorten(description, room),
    parameters,
    ...(examples && { examples }),
    ...(readOnly && { readOnly }),
    ...(requiresApproval && { requiresApproval }),
    ...(returns && {
      returns: {
        description: returns.description && shorten(returns.description, limits.description),
        schema: returns.schema ? checkSchema(name, "returns", returns.schema) : undefined,
        examples: returns.examples,
      },
    }),
  };
}
