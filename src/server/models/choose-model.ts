import type { ModelOption } from "./resolve-model.js";

/** What the command's flags, or the variables of the same names, say of the model. */
export type ModelChoice = Partial<Record<"model" | "modelUrl" | "modelKey" | "agentUrl", string>>;

/** Undefined if nothing is chosen. `names` are what its errors call each value. */
export function chooseModel(
  { model: name, modelUrl: url, modelKey: key, agentUrl }: ModelChoice,
  names: Required<ModelChoice>,
): ModelOption | undefined {
  if (agentUrl) {
    if (name || url)
      throw new TypeError(
        `${names.agentUrl} takes the place of ${names.model} and ${names.modelUrl}.`,
      );
    return { agUi: agentUrl, headers: key ? { authorization: `Bearer ${key.trim()}` } : {} };
  }
  if (!name && (url || key))
    throw new TypeError(
      `${names.modelUrl} and ${names.modelKey} need ${names.model}, the model's name.`,
    );
  return name === undefined ? undefined : { name, url, key };
}
