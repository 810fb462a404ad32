import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Option } from "commander";
import { isObject } from "../base/json.js";
import { toError } from "../base/to-error.js";
import type { AgentServerOptions } from "../server/index.js";
import { chooseModel, type ModelChoice } from "../server/models/choose-model.js";
import { flag, wholeNumber } from "./flags.js";
import { readTextFile } from "./read-text-file.js";

/** The flags that say what the agent is, which `serve` and `eval` both take. */
export interface AgentFlags extends ModelChoice {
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
  const model = chooseModel(flags, {
    model: "--model",
    modelUrl: "--model-url",
    modelKey: "--model-key",
    agentUrl: "--agent-url",
  });
  return overlay(config ? await loadConfig(config) : {}, {
    model,
    contextWindow,
    instructions: instructions && readTextFile(instructions),
  });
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

/** Its options aren't checked yet, since a command may add what they lack. */
export async function loadConfig(path: string): Promise<AgentServerOptions> {
  const module = await import(pathToFileURL(resolve(path)).href).catch((error) => {
    throw new Error(`Can't load ${path}: ${toError(error).message}`);
  });
  const options = await (module.default ?? { ...module });
  if (!isObject(options)) throw new Error(`${path} must export an object of options.`);
  return options;
}
