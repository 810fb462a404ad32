import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { isObject, type Json } from "../../base/json.js";
import { toError } from "../../base/to-error.js";
import {
  type AgentFunction,
  defineRegistry,
  type Registry,
  type RegistryConfig,
} from "../../index.js";
import { fromOpenApi } from "../../openapi/index.js";
import { readTextFile } from "../read-text-file.js";
import type { CaseFile } from "./case-file.js";

type Source = Pick<CaseFile, "functions" | "results" | "persona">;

/** What a function answers when it isn't run and the file gives no result for it. */
const STAND_IN: Json = { ok: true };

/**
 * The app's functions as the model would see them, made safe: only a `readOnly` handler runs, and
 * no hook or `confirm` does. The model is still told which ones ask for approval.
 */
export async function loadFunctions(source: Source, folder: string): Promise<Registry> {
  const configs = (
    await Promise.all(source.functions.map((entry) => readEntry(entry, folder)))
  ).flat();
  // Loose functions and groups come in configs without a name.
  const app = configs.find(({ name }) => name) ?? { name: "" };
  const registry = defineRegistry({
    name: app.name,
    description: app.description,
    persona: source.persona ?? app.persona,
  });

  function add(fn: AgentFunction, path: string): void {
    const { description, zodSchema, parameters, returns, readOnly } = fn;
    // To YAML, `yes` and `no` are texts.
    if (typeof readOnly === "string" || typeof fn.requiresApproval === "string")
      throw new Error(`Function "${path}": readOnly and requiresApproval must be true or false.`);
    const hasResult = Object.hasOwn(source.results, path);
    const runs = readOnly === true && typeof fn.handler === "function" && !hasResult;
    const standIn = (): unknown => (hasResult ? source.results[path] : STAND_IN);
    const dot = path.indexOf(".");
    const target = dot < 0 ? registry : registry.createGroup({ name: path.slice(0, dot) });
    target.register({
      name: path.slice(dot + 1),
      description,
      zodSchema,
      parameters,
      returns,
      readOnly,
      requiresApproval: Boolean(fn.requiresApproval || fn.confirm),
      handler: runs ? fn.handler : standIn,
      // It was written for the handler's result, and might not take a stand-in.
      toModelOutput: runs ? fn.toModelOutput : undefined,
    } as AgentFunction);
  }

  for (const { functions = [], groups = [] } of configs) {
    for (const fn of functions) add(fn, String(fn.name));
    for (const { name, description, functions: members = [] } of groups) {
      registry.createGroup({ name, description });
      for (const fn of members) add(fn, `${name}.${fn.name}`);
    }
  }
  return registry;
}

async function readEntry(
  entry: Source["functions"][number],
  folder: string,
): Promise<RegistryConfig[]> {
  if (typeof entry !== "string") {
    if (Array.isArray(entry.functions)) return toConfig(entry);
    return [{ name: "", functions: [entry as unknown as AgentFunction] }];
  }
  const path = resolve(folder, entry.replaceAll("\\", "/"));
  if (/\.(json|ya?ml)$/i.test(entry)) return toConfig(await readOpenApi(path));
  const module = await import(pathToFileURL(path).href).catch((error) => {
    throw new Error(`Can't load the functions in ${entry}: ${toError(error).message}`);
  });
  const configs = Object.values(module).flat().flatMap(toConfig);
  if (configs.length === 0)
    throw new Error(`${entry} exports no function, group, registry or agentConfig.`);
  return configs;
}

/** The API is never called, so even a `GET` answers with a stand-in. */
function readOpenApi(path: string): Promise<Registry> {
  const fetch = async (): Promise<Response> => Response.json(STAND_IN);
  return fromOpenApi(readTextFile(path), { baseUrl: "https://api.invalid", fetch }).catch(
    (error) => {
      throw new Error(`Can't load the functions in ${path}: ${toError(error).message}`);
    },
  );
}

/** An export as a registry's config. One that is none of ours gives nothing. */
function toConfig(value: unknown): RegistryConfig[] {
  if (!isObject(value)) return [];
  if (typeof value.handler === "function")
    return [{ name: "", functions: [value as unknown as AgentFunction] }];
  if (typeof value.listFunctions === "function") {
    const registry = value as unknown as Registry;
    const functions = registry
      .listFunctions()
      .map(({ name }) => ({ ...(registry.find(name)?.definition as AgentFunction), name }));
    return [{ ...registry.app, functions, groups: registry.listGroups() }];
  }
  // `{ name, functions }` alone could be either, and is taken for a group.
  const config = value as unknown as RegistryConfig;
  if (Array.isArray(config.groups) || (Array.isArray(config.functions) && "persona" in config))
    return [config];
  return Array.isArray(config.functions) ? [{ name: "", groups: [config] }] : [];
}
