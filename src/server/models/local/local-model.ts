import { type Model, ModelError } from "../../turn/model.js";

export interface LocalModel extends Model {
  /** Downloads and loads what is missing. Rejects with `not_configured`; a later try may succeed. */
  prepare(): Promise<void>;
}

/** `source` is a file, a folder or a hub name, or undefined for the default model. */
export function createLocalModel(
  source: string | undefined,
  options: { contextWindow?: number } = {},
): LocalModel {
  const refuse = (): Promise<never> =>
    Promise.reject(new ModelError("not_configured", "No model is set. Pass --model."));
  return {
    id: `local:${source ?? "default"}`,
    contextWindow: options.contextWindow,
    prepare: refuse,
    generate: refuse,
  };
}
