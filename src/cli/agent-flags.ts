import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Option } from "commander";
import { isObject } from "../base/json.js";
import { toError } from "../base/to-error.js";
import type { AgentServerOptions } from "../server/index.js";
import { flag, wholeNumber } from "./flags.js";
import { readTextFile } from "./read-text-file.js";

/** The flags that say what the agent is, which every command takes. */
export interface AgentFlags {
  model?: string;
  modelUrl?: string;
  modelKey?: string;
  agentUrl?: string;
  contextWindow?: number;
  instructions?: string;
  config?: string;
}

export function agentFlags(): Option[] {
  return [
    flag(
      "--model <name>",
      "openai:NAME, anthropic:NAME, google:NAME, local, local:FILE or local:HUB-NAME",
    ),
    flag(
      "--model-url <url>",
      "an OpenAI-compatible server; --model is then its model's plain name",
    ),
    flag("--model-key <key>", "the API key, in place of the vendor's usual variable"),
    flag(
      "--agent-url <url>",
      "an AG-UI agent that answers in place of a model; --model-key is then its bearer token",
    ),
    flag(
      "--context-window <tokens>",
      "the model's context, if it is smaller than 128,000",
    ).argParser(wholeNumber),
    flag("--instructions <file>", "the agent's standing instructions"),
    flag("--config <module>", "a module that exports the options of createAgentServer"),
  ];
}

/** The options in `--config`, with the flags that were given laid over them. */
export async function agentOptions(flags: AgentFlags): Promise<AgentServerOptions> {
  const { contextWindow, instructions, config } = flags;
  const model = modelOption(flags);
  return overlay(config ? await loadConfig(config) : {}, {
    model,
    contextWindow,
    instructions: instructions && readTextFile(instructions),
  });
}

function modelOption(flags: AgentFlags): AgentServerOptions["model"] {
  const { model: name, modelUrl: url, modelKey: key, agentUrl } = flags;
  if (agentUrl) {
    if (name || url) throw new Error("--agent-url takes the place of --model and --model-url.");
    return { agUi: agentUrl, headers: key ? { authorization: `Bearer ${key.trim()}` } : {} };
  }
  if (!name && (url || key))
    throw new Error("--model-url and --model-key need --model, the model's name.");
  return name === undefined ? undefined : { name, url, key };
}

export function overlay<Options extends object>(
  base: Options | undefined,
  given: Partial<Options>,
): Options {
  return {
    ...base,
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
  } as Options;
}

async function loadConfig(path: string): Promise<AgentServerOptions> {
  const module = await import(pathToFileURL(resolve(path)).href).catch((error) => {
    throw new Error(`Can't load ${path}: ${toError(error).message}`);
  });
  const options = await (module.default ?? { ...module });
  if (!isObject(options)) throw new Error(`${path} must export an object of options.`);
  return options;
}
