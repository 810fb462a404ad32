import { isObject } from "../../base/json.js";
import { checkFields, object, type Rule, string } from "../base/check-fields.js";
import type { UserLimits } from "../base/limits.js";
import { KNOWLEDGE_RULE, type KnowledgeOption } from "../help/options.js";
import type { ModelOption } from "../models/resolve-model.js";
import type { ToolsOption } from "../tools/configured-tools.js";
import type { User } from "../turn/turn.js";

/** What may differ from one user to the next. Whatever is left out is the server's own. */
export interface UserOptions {
  instructions?: string;
  /** With a list, the next model takes a step that the one before can't. */
  model?: ModelOption | readonly ModelOption[];
  /** All of this user's server tools, apart from those of MCP servers. */
  tools?: ToolsOption;
  /**
   * Which tools of `mcpServers` this user gets: for each server all (`true`), or those named.
   * A server that isn't listed gives them none.
   */
  mcpTools?: Readonly<Record<string, boolean | readonly string[] | undefined>>;
  /** This user's help pages, in place of the server's. `null` gives them none. */
  knowledge?: KnowledgeOption | null;
  /** Each takes the place of the server's limit of that name. */
  limits?: Partial<UserLimits>;
  /** The user's organization. It has daily budgets of its own, and is stored with each turn. */
  tenant?: string | number | null;
}

/**
 * Asked again for every step and every call of a server tool, by whichever server has the turn, and
 * outside any request. `user` is undefined for a visitor. A throw fails the turn.
 */
export type ForUser<SignedIn = User> = (
  user: SignedIn | undefined,
) => UserOptions | undefined | Promise<UserOptions | undefined>;

const TENANT_CHARACTERS = 200;

export const MODEL_RULE: Rule = [
  "a name, an object, or a list of them",
  (value) => typeof value === "string" || isObject(value) || isFilledList(value),
];

export const TOOLS_RULE: Rule = [
  "a list of tools, or an object of AI SDK tools",
  (value) => Array.isArray(value) || isObject(value),
];

const RULES: Record<keyof UserOptions, Rule> = {
  instructions: string,
  model: MODEL_RULE,
  tools: TOOLS_RULE,
  mcpTools: object,
  knowledge: KNOWLEDGE_RULE,
  limits: object,
  tenant: [`a whole number, or a line of 1 to ${TENANT_CHARACTERS} characters`, isTenant],
};

/** A misspelt `tools` would otherwise give the user the server's. */
export function checkUserOptions(returned: unknown): UserOptions {
  if (returned === undefined) return {};
  if (!isObject(returned)) throw new TypeError("It must return an object, or undefined.");
  checkFields(returned, RULES);
  return returned;
}

function isFilledList(value: unknown): boolean {
  return Array.isArray(value) && value.length > 0 && !value.includes(undefined);
}

function isTenant(value: unknown): boolean {
  if (typeof value !== "string") return value === null || Number.isSafeInteger(value);
  // PostgreSQL can store neither a NUL nor half of a surrogate pair.
  return /^[^\p{Control}\p{Surrogate}]+$/u.test(value) && value.length <= TENANT_CHARACTERS;
}
