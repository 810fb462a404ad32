import { LRUCache } from "lru-cache";
import { isObject } from "../../base/json.js";
import type { Model } from "../models/model.js";
import { type ModelOption, resolveModel } from "../models/resolve-model.js";
import type { Settings } from "./settings.js";

/** Enough for a key for each of many tenants. */
const MOST_REMOTE_MODELS = 1_000;

/**
 * Gives the same model for the same option, however often `forUser` writes that anew. So a local
 * model is loaded once, and a remote one keeps its client and the limits that were learned of it.
 */
export class ModelPool {
  readonly #contextWindow: number | undefined;
  readonly #byObject = new WeakMap<object, Model>();
  readonly #remote = new LRUCache<string, Model>({ max: MOST_REMOTE_MODELS });
  /** These hold memory until they are closed, so they are never dropped. */
  readonly #local = new Map<string, Model>();

  /** `contextWindow` is for the models that don't state their own. */
  constructor(contextWindow: number | undefined) {
    this.#contextWindow = contextWindow;
  }

  /** Throws for a malformed option. */
  resolve(option: ModelOption | readonly ModelOption[]): Pick<Settings, "model" | "fallbacks"> {
    const [model, ...fallbacks] = [option].flat().map((each) => this.#get(each));
    return { model: model as Model, fallbacks };
  }

  /** Those that must be closed. An object that `forUser` gave is left to whoever made it. */
  get localModels(): Model[] {
    return [...this.#local.values()];
  }

  #get(option: ModelOption): Model {
    const create = (): Model => resolveModel(option, { contextWindow: this.#contextWindow });
    if (typeof option === "object" && !isPlainData(option)) {
      const model = this.#byObject.get(option) ?? create();
      this.#byObject.set(option, model);
      return model;
    }
    const key = JSON.stringify(typeof option === "string" ? { name: option } : option);
    const model = this.#local.get(key) ?? this.#remote.get(key) ?? create();
    (model.close ? this.#local : this.#remote).set(key, model);
    return model;
  }
}

/** Whether its JSON says all that there is to know about it. */
function isPlainData(value: unknown): boolean {
  if (Array.isArray(value)) return value.every(isPlainData);
  if (!isObject(value)) return typeof value !== "function";
  const isPlain = Object.getPrototypeOf(value) === Object.prototype;
  return isPlain && Object.values(value).every(isPlainData);
}
