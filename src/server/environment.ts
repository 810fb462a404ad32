// What `createAgentServer` takes from the environment, and what it won't guess.

import { AgentError } from "../protocol/errors.js";
import { chooseModel } from "./models/choose-model.js";
import { type Model, ModelError } from "./models/model.js";
import type { AgentServerOptions } from "./options.js";

const MODEL_VARIABLES = {
  model: "PAGEHAND_MODEL",
  modelUrl: "PAGEHAND_MODEL_URL",
  modelKey: "PAGEHAND_MODEL_KEY",
  agentUrl: "PAGEHAND_AGENT_URL",
};

const NO_MODEL =
  'No model is set, and with NODE_ENV=production none is downloaded. Set PAGEHAND_MODEL or the model option, such as "anthropic:NAME", or "local" for the small model of 6 GB.';

const NO_DATABASE =
  'The database option is given, but undefined. Set the variable that it is read from, or write "pagehand.db" for a local SQLite file.';

/** Stands in for the model that a production server lacks. `forUser` may still give each user one. */
export const MISSING_MODEL: Model = {
  id: "none",
  generate: () => Promise.reject(new ModelError("not_configured", NO_MODEL)),
  prepare: () => Promise.reject(new ModelError("not_configured", NO_MODEL)),
};

/** A template's `PAGEHAND_MODEL=` means that it isn't set. */
function variable(name: string): string | undefined {
  const value = process.env[name]?.trim() || undefined;
  // Node's --env-file makes the mark, and a comment after it, part of the first variable's name.
  const isMangled = (key: string): boolean => key.startsWith("\uFEFF") && key.endsWith(name);
  if (value === undefined && Object.keys(process.env).some(isMangled))
    throw new TypeError(
      `${name} can't be read, because its .env file starts with a byte order mark. Save the file as UTF-8 without BOM.`,
    );
  return value;
}

/** Fills in the model and the database from the variables that the command reads. An option wins. */
export function withEnvironment(options: AgentServerOptions): AgentServerOptions {
  const database = options.database ?? variable("PAGEHAND_DATABASE");
  const filled = database === undefined ? options : { ...options, database };
  if (options.model !== undefined) return filled;

  const chosen = Object.entries(MODEL_VARIABLES).map(([field, name]) => [field, variable(name)]);
  const tokens = variable("PAGEHAND_CONTEXT_WINDOW");
  if (tokens && !/^[1-9]\d*$/.test(tokens))
    throw new TypeError("PAGEHAND_CONTEXT_WINDOW must be a whole number above 0.");
  return {
    ...filled,
    model: chooseModel(Object.fromEntries(chosen), MODEL_VARIABLES),
    contextWindow: options.contextWindow ?? (tokens ? Number(tokens) : undefined),
  };
}

export function lacksModel({ model }: AgentServerOptions): boolean {
  // Not `process.env.NODE_ENV`, which bundlers replace with its value at the time of the build.
  return model === undefined && variable("NODE_ENV") === "production";
}

/**
 * Why a server with these options can answer nobody, if it can't. It isn't thrown at once, since a
 * framework's build imports the route without the variables that it will run with.
 */
export function findSetupError(options: AgentServerOptions): AgentError | undefined {
  const problems: string[] = [];
  if (lacksModel(options) && !options.forUser) problems.push(NO_MODEL);
  if ("database" in options && options.database === undefined) problems.push(NO_DATABASE);
  return problems.length > 0 ? notConfigured(problems.join(" ")) : undefined;
}

export function notConfigured(message: string): AgentError {
  return new AgentError({ type: "api_error", code: "not_configured", message });
}
