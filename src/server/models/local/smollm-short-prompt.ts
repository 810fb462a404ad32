import { directFunctions } from "../../../catalog/direct-functions.js";
import type { FunctionDeclaration } from "../../../protocol/catalog.js";
import { createSearchIndex, type SearchIndex } from "../../search/search-index.js";
import type { AppDescription, ModelRequest, Prompt } from "../model.js";
import { textOfParts } from "../user-text.js";

const BEST_MATCHES = 5;

const indexes = new WeakMap<FunctionDeclaration[], SearchIndex>();

/**
 * SmolLM3 is too small to look functions up. So it gets no guide and no built-in tools, and its tools
 * are the app's functions that it most likely needs.
 */
export function shortPrompt(request: ModelRequest): Prompt {
  const { app, messages } = request;
  if (!app) return request;
  const question = textOfParts(
    messages.findLast((message) => message.role === "user")?.parts ?? [],
  );
  return { system: app.instructions, tools: likelyFunctions(app, question), messages };
}

/** All the functions if they are few, and otherwise the flat ones and the best matches. */
function likelyFunctions(
  { functions, groups }: AppDescription,
  question: string,
): FunctionDeclaration[] {
  const direct = directFunctions(functions);
  if (direct.length === functions.length) return direct;
  const index =
    indexes.get(functions) ??
    createSearchIndex({ functions, groups, apps: [], scenarios: [], scripts: false });
  indexes.set(functions, index);
  const matches = index
    .search(question, BEST_MATCHES + direct.length)
    .flatMap((hit) => ("function" in hit && !direct.includes(hit.function) ? [hit.function] : []));
  return [...direct, ...matches.slice(0, BEST_MATCHES)];
}
