import { toError } from "../../base/to-error.js";
import { within } from "../../base/waiting.js";
import { AgentError } from "../../protocol/errors.js";
import { withUserLimits } from "../base/limits.js";
import { describeHookFault, type Logger } from "../base/logger.js";
import { outsideRequests } from "../base/outside-requests.js";
import { withoutRepeats } from "../base/without-repeats.js";
import type { HelpLibrary } from "../help/help-library.js";
import { chooseMcpTools } from "../mcp/choose-tools.js";
import { configuredTools } from "../tools/configured-tools.js";
import type { ToolSource } from "../tools/server-tools.js";
import type { User } from "../turn/turn.js";
import type { ModelPool } from "./model-pool.js";
import type { FindSettings, Settings } from "./settings.js";
import { checkUserOptions, type ForUser, type UserOptions } from "./user-options.js";

/** What a user gets where `forUser` says nothing. */
export interface ServerSettings
  extends Pick<Settings, "model" | "fallbacks" | "limits" | "openHelp"> {
  tools: ToolSource;
  helpLibrary: HelpLibrary;
  mcpServers: ReadonlyMap<string, ToolSource>;
}

const HOW_TO_REFUSE =
  "To refuse a user, throw new AgentError({ type, code, message, statusCode }). This one has no statusCode.";

function settingsFailed(): AgentError {
  return new AgentError({
    type: "api_error",
    code: "settings_failed",
    message: "The assistant's settings for you couldn't be loaded. Please try again.",
  });
}

/** Asks `forUser` anew each time, so that a change of role holds at once, on every server. */
export function settingsFinder(
  forUser: ForUser | undefined,
  server: ServerSettings,
  models: ModelPool,
  logger: Logger,
): FindSettings {
  const { error: logError } = withoutRepeats(logger);

  function toSettings(options: UserOptions): Settings {
    const { instructions, model, tools, mcpTools, knowledge, limits, tenant } = options;
    const chosen = model === undefined ? server : models.resolve(model);
    const ownHelp = knowledge ? server.helpLibrary.resolve(knowledge) : undefined;
    return {
      ownInstructions: instructions,
      model: chosen.model,
      fallbacks: chosen.fallbacks,
      toolSources: [
        tools ? configuredTools(tools) : server.tools,
        ...(mcpTools ? chooseMcpTools(server.mcpServers, mcpTools) : server.mcpServers.values()),
      ],
      openHelp: knowledge === undefined ? server.openHelp : ownHelp,
      limits: limits ? withUserLimits(server.limits, limits) : server.limits,
      tenant: tenant?.toString(),
    };
  }

  async function ask(user: User | undefined): Promise<unknown> {
    const { forUserMs } = server.limits;
    // A takeover has no request, so code that reads one must fail always, and not only then.
    const asking = outsideRequests(async () => ({
      returned: await forUser?.(structuredClone(user)),
    }));
    const answer = await within(forUserMs, asking).catch((error) => {
      if (error instanceof AgentError && error.statusCode) throw error;
      const hint = error instanceof AgentError ? HOW_TO_REFUSE : undefined;
      logError({ ...describeHookFault(error), hint }, "forUser threw, so a turn failed");
      throw settingsFailed();
    });
    if (answer) return answer.returned;
    logError({ forUserMs }, "forUser didn't answer within limits.forUserMs, so a turn failed");
    throw settingsFailed();
  }

  if (!forUser) {
    const settings = toSettings({});
    return async () => settings;
  }
  return async (user) => {
    const returned = await ask(user);
    try {
      return toSettings(checkUserOptions(returned));
    } catch (error) {
      const reason = toError(error).message;
      logError({ reason }, "forUser returned something invalid, so a turn failed");
      throw settingsFailed();
    }
  };
}
